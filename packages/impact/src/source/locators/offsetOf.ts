import type { Site } from "@vera/core"

/** Lines end where JavaScript's do. */
const lineStarts = (text: string) => [
  0,
  ...Array.from(text.matchAll(/\r\n|[\n\r\u2028\u2029]/g), (it) => it.index + it[0].length)
]

/** NaN past the last line. */
export const offsetOf = (text: string, { line, column }: Site): number =>
  (lineStarts(text)[line - 1] ?? Number.NaN) + column - 1

export const siteAt = (file: string, text: string, offset: number): Site => {
  const starts = lineStarts(text).filter((start) => start <= offset)
  return { file, line: starts.length, column: offset - (starts.at(-1) ?? 0) + 1 }
}
