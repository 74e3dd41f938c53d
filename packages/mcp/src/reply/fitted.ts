import type { Reply } from "./Reply.ts"

const pieces = / ?[A-Z]?[a-z]+| ?[A-Z]+|\d+| ?[!-/:-@[-`{-~]+|[^!-~]/gu
const isWord = /^(?!.*(?:[^aeiouy\s]{4}|[aeiouy]{3}|[jqxz].*[jqxz])).{1,14}$/i

/** A count that errs on the high side of what tokenizers make of a text, in any script, and needs no vocabulary. */
const estimateTokens = (text: string): number =>
  (text.match(pieces) ?? []).reduce((sum, piece) => {
    const { length } = piece.trimStart()
    if (/[a-z]/.test(piece) && isWord.test(piece)) return sum + Math.max(1, length / 3.5)
    if (/\d/.test(piece)) return sum + Math.ceil(length / 3)
    // JSON's own punctuation merges well, and that of a page may not.
    if (/^[{}[\]":,\\]+$/.test(piece)) return sum + Math.ceil(length / 3)
    return sum + (/[!-~]/.test(piece) ? Math.max(1, length * 0.75) : Buffer.byteLength(piece))
  }, 0)

/** How much of each text and each list a reply shows. */
export interface Room {
  readonly characters: number
  readonly items: number
}

const rooms: ReadonlyArray<Room> = [
  { characters: 400, items: 3 },
  { characters: 200, items: 3 },
  { characters: 140, items: 2 },
  { characters: 100, items: 1 },
  { characters: 50, items: 1 },
  { characters: 24, items: 0 }
]

/** The fullest form of a reply that stays within a number of tokens. */
export const fitted = (mostTokens: number, build: (room: Room) => Reply): Reply => {
  const fits = (room: Room) => estimateTokens(JSON.stringify(build(room))) <= mostTokens
  return build(rooms.find(fits) ?? { characters: 0, items: 0 })
}
