import { stripVTControlCharacters } from "node:util"
import { placeholder } from "@vera/catalog/inside"
import { namesSecret } from "@vera/core/plain"

/** A header that carries a credential, and where its value starts in the text that prints it. */
export interface PrintedHeader {
  readonly name: string
  readonly value: string
  readonly index: number
}

const label = /(?<![\w-])([\w-]{2,60})\\?["']?: (?:\[ ?)?(\\?["'])?/g
const lineStart = /(^|\n)[\t <>-]*$/
const maxIndent = 40
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes start with ESC
const colour = /\x1b\[[\d;]*m/g
const cookieAttribute = /^(path|domain|expires|max-age|samesite|priority)$/i

/** A single word such as `Session:` or `pass:` starts too many sentences to be taken for a header. */
const carriesCredential = (name: string) =>
  /^(cookie|authorization)$/i.test(name) || (name.includes("-") && !/^access-control/i.test(name) && namesSecret(name))

/** The credential headers in a text without colours: in Playwright's call logs, in an app's log, or as printed objects. */
export function* printedHeaders(text: string): Generator<PrintedHeader> {
  let end = 0
  for (const { 0: whole, 1: name = "", 2: quote, index: start } of text.matchAll(label)) {
    if (start < end || !carriesCredential(name)) continue
    const index = start + whole.length
    // A header that has a line to itself may hold quotes. Any other may stand inside a string, which must stay whole.
    const hasOwnLine = lineStart.test(text.slice(Math.max(start - maxIndent, 0), start))
    const rest = quote
      ? new RegExp(`.*?(?=${quote.replace("\\", "\\\\")}|$)`, "my")
      : hasOwnLine
        ? /.*/y
        : /[^\r\n"'\\]*/y
    rest.lastIndex = index
    const value = rest.exec(text)?.[0].trimEnd() ?? ""
    end = index + value.length
    if (value) yield { name, value, index }
  }
}

/** Playwright joins the cookies of a response with commas. */
export const splitSetCookie = (value: string): Array<string> => value.split(/,(?=\s*[^\s;,=]{1,200}=)/)

const maskedValue = ({ name, value }: PrintedHeader) => {
  const maskPairs = (pairs: string, isKept: (name: string) => boolean) =>
    pairs.replace(/(?<=^|;)([^;=]*)=[^;]+/g, (pair, key: string) =>
      isKept(key.trim()) ? pair : `${key}=${placeholder}`
    )
  if (/^cookie$/i.test(name)) return maskPairs(value, () => false)
  if (!/^set-cookie$/i.test(name)) return value.replace(/^((?:Bearer|Basic|Digest|Token) )?.*/i, `$1${placeholder}`)
  return splitSetCookie(value)
    .map((cookie) => maskPairs(cookie, (key) => cookieAttribute.test(key)))
    .join(",")
}

const maskLine = (line: string) => {
  const plain = stripVTControlCharacters(line)
  let [masked, at] = ["", 0]
  for (const header of printedHeaders(plain)) {
    masked += plain.slice(at, header.index) + maskedValue(header)
    at = header.index + header.value.length
  }
  // A colour may start or end on another line.
  return at === 0 ? line : masked + plain.slice(at) + (line.match(colour)?.join("") ?? "")
}

/** Masks the values of printed credential headers by their place, however plain they look. Cookies keep their names. */
export const maskHeaderLines = (text: string): string => text.replace(/.+/g, maskLine)
