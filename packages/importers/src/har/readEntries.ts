import { isUtf8 } from "node:buffer"
import { createReadStream } from "node:fs"
import { fields, parseJson } from "../source/loose.ts"
import { cutShort, maxDepth, notUtf8, SourceError, tooDeep } from "../source/SourceError.ts"

const maxEntryBytes = 256 * 2 ** 20
const [quote, backslash, newline, openList, closeList, openObject, closeObject] = Buffer.from('"\\\n[]{}')

/**
 * Yields the entries of a HAR, each with its line, and holds one at a time. It only finds where an entry starts and
 * ends: `JSON.parse` reads each, and then what is left around them.
 */
export async function* readEntries(path: string): AsyncGenerator<{ readonly entry: unknown; readonly line: number }> {
  const decoder = new TextDecoder()
  let outside = ""
  let held: Array<Buffer> = []
  let [line, entryLine, depth, heldBytes] = [1, 0, 0, 0]
  let [inString, isEscaped, inEntries] = [false, false, false]
  const release = (last: Buffer) => {
    const bytes = Buffer.concat([...held, last])
    // A file that is cut short may end within a character.
    if (!isUtf8(bytes) && last.length > 0) throw notUtf8()
    held = []
    heldBytes = 0
    return decoder.decode(bytes)
  }

  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    if (chunk.includes(0)) throw notUtf8()
    let from = 0
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]
      if (inString) {
        if (isEscaped) isEscaped = false
        else if (byte === backslash) isEscaped = true
        else if (byte === quote) inString = false
      } else if (byte === quote) inString = true
      else if (byte === newline) line++
      else if (byte === openObject || byte === openList) {
        if (++depth > maxDepth) throw tooDeep(line)
        if (depth !== (inEntries ? 4 : 3)) continue
        const before = release(chunk.subarray(from, at))
        outside += before
        from = at
        if (inEntries) entryLine = line
        else inEntries = byte === openList && /"entries"\s*:\s*$/.test(before)
      } else if (byte === closeObject || byte === closeList) {
        if (--depth < 3) inEntries = false
        if (depth !== 3 || !inEntries) continue
        yield { entry: parseJson(release(chunk.subarray(from, at + 1))), line: entryLine }
        outside += "0"
        from = at + 1
      }
    }
    held.push(chunk.subarray(from))
    heldBytes += chunk.length - from
    if (heldBytes > maxEntryBytes) throw new SourceError(`An entry is larger than ${maxEntryBytes / 2 ** 20} MB`, line)
  }

  outside += release(Buffer.alloc(0))
  if (!outside.trim()) throw new SourceError("It is empty")
  if (depth > 0 && /^\s*\{/.test(outside)) throw cutShort(line)
  const whole = parseJson(outside)
  if (whole === undefined) throw new SourceError("It is not valid JSON")
  const { entries, version } = fields(fields(whole).log)
  if (!Array.isArray(entries)) throw new SourceError('It is not a HAR: it has no "log" with "entries"')
  if (version && !/^1(\.|$)/.test(`${version}`)) throw new SourceError(`It is HAR ${version}, and Vera reads 1.x`)
}
