import { stripVTControlCharacters } from "node:util"

/** Users' text without colours, without what XML forbids, and cut in the middle if it is longer than `most`. */
export const printable = (text: string, most: number): string => {
  const half = Math.floor(most / 2)
  const cut =
    text.length > most ? `${text.slice(0, half)} … ${text.length - 2 * half} more … ${text.slice(-half)}` : text
  return stripVTControlCharacters(cut).replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "")
}

export const oneLine = (text: string, most = 300): string => printable(text.replace(/\s+/g, " ").trim(), most)
