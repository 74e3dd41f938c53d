export const MAX_TITLE_LENGTH = 40
const EXCERPT_WORDS = 5

export function slugify(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
}

export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0
}

export function excerpt(text: string): string {
  const words = text.split(/\s+/)
  return words.length > EXCERPT_WORDS ? `${words.slice(0, EXCERPT_WORDS).join(" ")}…` : text
}

export function titleProblem(title: string): string | undefined {
  if (slugify(title) === "") return "A note needs a title."
  return title.length > MAX_TITLE_LENGTH ? `Keep the title to ${MAX_TITLE_LENGTH} characters.` : undefined
}
