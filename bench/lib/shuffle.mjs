import { createHash } from "node:crypto"

/** The same items and seed always give the same order. */
export const shuffle = (items, seed) =>
  items
    .map((item, index) => ({ item, rank: createHash("sha256").update(`${seed} ${index}`).digest().readUInt32BE() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item)
