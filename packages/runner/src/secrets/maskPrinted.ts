import { stripVTControlCharacters } from "node:util"
import type { Secrets } from "@vera/catalog/inside"
import { maskHeaderLines } from "./headerLines.ts"
import { learnText } from "./learn.ts"

/** Bounds both a line that never ends, and what a long stream's guesses keep in memory. */
const maxLength = 2 ** 20
/** The dot reporter ends no line for 80 tests. */
const progressMarks = /^[·×°±F]*$/

/** Masks what a process printed or threw: known secrets, credential headers, and tokens, which `secrets` learns. */
export const maskPrinted = (secrets: Secrets, text: string): string => {
  learnText(secrets, text)
  return secrets.mask(maskHeaderLines(text))
}

/** As `maskPrinted`, for a stream. A line waits for its end, and what the stream reveals is masked in it alone. */
export const maskPrintedStream = (secrets: Secrets, onText: (text: string) => void) => {
  let [guesses, guessedLength, held] = [secrets.apart(), 0, ""]
  const release = (length: number) => {
    if (length === 0) return
    if (guessedLength > maxLength) [guesses, guessedLength] = [secrets.apart(), 0]
    guessedLength += length
    onText(maskPrinted(guesses, held.slice(0, length)))
    held = held.slice(length)
  }
  // A known secret may span lines.
  const known = secrets.maskStream((text) => {
    held += text
    const ended = Math.max(held.lastIndexOf("\n"), held.lastIndexOf("\r")) + 1
    const rest = held.slice(ended)
    const isProgress = progressMarks.test(stripVTControlCharacters(rest)) && /[·×°±Fm]$/.test(rest)
    release(isProgress || rest.length > maxLength ? held.length : ended)
  })
  return {
    write: known.write,
    end: () => {
      known.end()
      release(held.length)
    }
  }
}
