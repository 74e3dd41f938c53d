/** A title as a part of a path that every file system takes, and treats alike. */
export const slug = (title: string): string => {
  const words = title
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
  const name = [...words.replace(/^-/, "")].slice(0, 56).join("").replace(/-$/, "") || "test"
  return /^(con|prn|aux|nul|(com|lpt)\d)$/.test(name) ? `${name}-test` : name
}

const folded = (name: string) => name.normalize("NFKC").toUpperCase().toLowerCase()

/** Hands out names that differ from all others, even to a file system that ignores case. */
export class FileNames {
  private readonly taken: Set<string>
  private readonly counts = new Map<string, number>()

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(Array.from(taken, folded))
  }

  claim(stem: string, numbered = (count: number) => `${stem}-${count}`): string {
    let count = this.counts.get(stem) ?? 1
    const name = () => (count > 1 ? numbered(count) : stem)
    while (this.taken.has(folded(name()))) count++
    this.counts.set(stem, count)
    this.taken.add(folded(name()))
    return name()
  }
}
