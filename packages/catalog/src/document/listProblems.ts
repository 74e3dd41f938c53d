import type { Document, Problem } from "./Document.ts"

const mostListed = 50

export const positionAt = (text: string, offset: number) => {
  const lines = text.slice(0, offset).split(/\r\n?|\n/)
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 }
}

/** `file:line:column`, which terminals and editors make a link of. */
export const placeAt = ({ name, text }: Document, offset: number | undefined): string =>
  offset === undefined ? name : [name, ...Object.values(positionAt(text, offset))].join(":")

/** A line for each problem, in the order of the text. */
export const listProblems = (document: Document, problems: ReadonlyArray<Problem>): Array<string> => {
  const sorted = problems.toSorted((a, b) => (a.offset ?? 0) - (b.offset ?? 0))
  const lines = sorted.slice(0, mostListed).map(({ offset, message }) => `${placeAt(document, offset)}: ${message}`)
  const rest = sorted.length > mostListed ? [`${document.name}: and ${sorted.length - mostListed} more problems.`] : []
  return [...new Set(lines), ...rest].map((line) => line.replace(/\p{Cc}+/gu, " "))
}
