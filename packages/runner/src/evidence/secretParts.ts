import type { Secrets } from "@vera/catalog/inside"

/** The positions of the texts that hold a secret, or a part of one that runs on into their neighbours. */
export const secretParts = (secrets: Secrets, texts: ReadonlyArray<string>): ReadonlySet<number> => {
  const found = new Set<number>()
  for (const separator of ["", "\n"]) {
    let [index, start] = [0, 0]
    for (const [from, to] of secrets.find(texts.join(separator)))
      for (let text = texts[index]; text !== undefined; text = texts[++index]) {
        const end = start + text.length
        if (text && end > from) found.add(index)
        if (end >= to) break
        start = end + separator.length
      }
  }
  return found
}
