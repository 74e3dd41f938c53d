import type { Fingerprint } from "../relocate/Fingerprint.ts"

/** FNV-1a. Marks are stored, so it must not change with a library. */
const digest = (...parts: ReadonlyArray<string | undefined>) =>
  [...parts.join("\n")]
    .reduce((sum, char) => Math.imul(sum ^ (char.codePointAt(0) ?? 0), 0x01000193) >>> 0, 0x811c9dc5)
    .toString(36)

/** Equal for two elements that a test could not tell apart but by their place. */
export const markOf = ({ tag, testId, id, name, accessibleName, text }: Fingerprint): string =>
  testId || name ? digest(tag, testId, name, name && accessibleName) : digest(tag, id || accessibleName || text)

/** Equal for two elements in the same row of a list. */
export const rowMarkOf = ({ item }: Fingerprint): string | undefined => item && digest("row", item.text)

/** A short record of an element's peers and their rows. Mask their secrets first. */
export const marksOf = (peers: ReadonlyArray<Fingerprint>): Array<string> => [
  ...peers.map(markOf),
  ...new Set(peers.flatMap((it) => rowMarkOf(it) ?? []))
]

/** Whether two XPaths differ only in their numbers, as those of a list's items do. */
export const isOfOneList = (xpath: string, other = ""): boolean =>
  xpath.replace(/\[\d+\]/g, "") === other.replace(/\[\d+\]/g, "")
