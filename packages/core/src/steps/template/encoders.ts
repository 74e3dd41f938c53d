import { VeraError } from "../../VeraError.ts"
import { type Encode, expandText, type Lookup } from "./placeholders.ts"

const refuse = (message: string): never => {
  throw new VeraError({ code: "steps_invalid", message })
}

/** The quote that is still open at the end of a text. */
const openQuote = (text: string, hasEscapes = true) => {
  let quote: string | undefined
  for (const [mark] of text.matchAll(hasEscapes ? /\\.|["']/gs : /["']/g))
    if (mark === quote) quote = undefined
    else if (mark.length === 1) quote ??= mark
  return quote
}

const percentEncode = (value: string) => encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\ufffd"))

export const inRegex: Encode = (value) => value.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("-", "\\x2d")

/** A value may be the start of a URL, its host, or a whole path after another value. Elsewhere it is one component. */
export const inUrl: Encode = (value, before, followsOnlyValues) => {
  if (before === "" || (followsOnlyValues && value.startsWith("/") && !/[?#]/.test(before))) return value
  if (/^https?:\/\/[^/?#]*$/i.test(before) && /^[\w.:[\]-]*$/.test(value)) return value
  if (/^\.\.?$/.test(value) && /^[^?#]*\/$/.test(before))
    return refuse(`The value "${value}" cannot be a part of a URL's path.`)
  return percentEncode(value)
}

export const inGlob: Encode = (...place) => inUrl(...place).replace(/[\\*{},]/g, "\\$&")

const hexEscape = (character: string) => `\\${character.charCodeAt(0).toString(16)} `

/** Hexadecimal escapes serve in a name and in a string alike. */
export const inCss: Encode = (value, before) => {
  const escaped = value.replace(/[^\w\u0080-\uffff-]/g, hexEscape)
  return /[#.=]$/.test(before) ? escaped.replace(/^[\d-]/, hexEscape) : escaped
}

const bareWord: Encode = (value) =>
  /^[\p{L}\p{N}_-]*$/u.test(value)
    ? value
    : refuse("A value in this selector is more than a word or number. Put its placeholder in quotes.")

/** XPath has no escapes: a string that holds its own quote must be joined from parts. */
export const expandXpath = (text: string, lookup: Lookup): string => {
  const standIn = "\ue000"
  return expandText(text, lookup, (value, ...place) => {
    const quote = openQuote(place[0], false)
    return quote ? value.replaceAll(quote, standIn) : bareWord(value, ...place)
  }).replace(/"[^"]*"|'[^']*'/g, (literal) => {
    const [quote, other] = literal.startsWith('"') ? ['"', "'"] : ["'", '"']
    const joint = `${quote},${other}${quote}${other},${quote}`
    return literal.includes(standIn) ? `concat(${literal.replaceAll(standIn, joint)})` : literal
  })
}

export const inSelector: Encode = (value, before, followsOnlyValues) => {
  const quote = openQuote(before)
  if (quote) return value.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`).replace(/\s/g, " ")
  const isBareText = /(^|>>)\s*text=(?![/"'])[^>]*$/.test(before) && !/^\s*[/"']|["'`>]/.test(value)
  return isBareText ? value : bareWord(value, before, followsOnlyValues)
}

const isJson = (text: string) => {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

const inJson: Encode = (value, before) => {
  if (openQuote(before)) return JSON.stringify(value).slice(1, -1)
  return isJson(value) ? value : JSON.stringify(value)
}

const inMarkup: Encode = (value, before) =>
  /<!\[CDATA\[(?!.*\]\]>)/s.test(before)
    ? value.replaceAll("]]>", "]]]]><![CDATA[>")
    : value.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)

/** How values are written into a body of this content type. */
export const inBody = (contentType: string): Encode | undefined => {
  if (/json/i.test(contentType)) return inJson
  if (/xml|html/i.test(contentType)) return inMarkup
  return /x-www-form-urlencoded/i.test(contentType) ? percentEncode : undefined
}
