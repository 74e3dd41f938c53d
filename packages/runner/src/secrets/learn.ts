import { stripVTControlCharacters } from "node:util"
import type { Secrets } from "@vera/catalog/inside"
import { keyShapes, namesPassword, namesSecret } from "@vera/core/plain"
import type { Session } from "@vera/core/steps"
import { looksRandom, mayBeCredential, namesSession } from "./credentials.ts"
import { printedHeaders, splitSetCookie } from "./headerLines.ts"

export interface Header {
  readonly name: string
  readonly value: string
}

const maxDepth = 40
/** Longer than any token. What is longer is searched for tokens, but is not one. */
const maxLength = 20_000

const jwt = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{4,}\.[\w.-]*[\w-]/g
const scheme = /\b(?:Bearer|Basic) ([\w.~+/-]{8,}=*)/g
const urlPassword = /:\/\/[^\s/:@"']{0,200}:([^\s/@"']{1,200})@/g
const assignment = /(?<![\w-])([\w-]{2,60})\\?["']?[ \t]{0,3}[:=][ \t]{0,3}\\?["']?/g
const assigned = /[^\s"'`&<>;,\\(){}[\]#]{1,20000}/y
const setCookie =
  /(?<![\w.-])[\w.-]{1,200}=[^\s;"']{8,4096}(?=; ?(?:Path=|Domain=|Expires=|Max-Age=|SameSite=|HttpOnly|Secure))/gi
const multipartField = /^content-disposition: form-data; name="([^"\r\n]*)"\r\n(?:.+\r\n){0,3}?\r\n(.+)/gim
/** Names that mean a secret only in a URL or with a random value. */
const vagueName = /^(code|key|state|nonce)$/i

const parseJson = (text: string): unknown => {
  try {
    return /^\s*["[{]/.test(text) ? JSON.parse(text) : undefined
  } catch {
    return undefined
  }
}

const unescaped = (value: string) => {
  try {
    return decodeURIComponent(value)
  } catch {
    return value
  }
}

const learn = (secrets: Secrets, value: string) => {
  if (value.length > maxLength) return
  secrets.add(value)
  secrets.add(unescaped(value))
}

const learnPrintedHeaders = (secrets: Secrets, text: string) => {
  for (const { name, value } of printedHeaders(text)) {
    // A request does not say which of its cookies are HttpOnly.
    if (/^cookie$/i.test(name))
      for (const pair of value.split(";")) learnCookieValue(secrets, { ...toCookie(pair), httpOnly: true })
    else if (/^set-cookie$/i.test(name))
      for (const line of splitSetCookie(value)) learnCookieValue(secrets, toSetCookie(line))
    else if (mayBeCredential(value.replace(/^\w+ +/, ""))) learnHeaders(secrets, [{ name, value }])
  }
  for (const [pair] of text.matchAll(setCookie)) learnCookieValue(secrets, toCookie(pair))
}

/**
 * Learns the credential headers, JWTs, well-known keys, bearer tokens, URL passwords and token-like named values in any
 * text or URL.
 */
export const learnText = (secrets: Secrets, printed: string): void => {
  const text = printed.includes("\x1b") ? stripVTControlCharacters(printed) : printed
  learnPrintedHeaders(secrets, text)
  for (const shape of [jwt, keyShapes]) for (const [token] of text.matchAll(shape)) learn(secrets, token)
  // A plain word, as in an example's `user:password@`, is masked only where it stands in a URL.
  for (const [, password = ""] of text.matchAll(urlPassword))
    if (!/\{\{|\*\*\*/.test(password)) learn(secrets, mayBeCredential(password) ? password : `:${password}@`)
  for (const [, token = ""] of text.matchAll(scheme)) if (mayBeCredential(token)) learn(secrets, token)
  for (const { 0: whole, 1: name = "", index } of text.matchAll(assignment)) {
    const isNamed = namesSecret(name)
    if (!isNamed && !vagueName.test(name)) continue
    assigned.lastIndex = index + whole.length
    const value = assigned.exec(text)?.[0] ?? ""
    // A call or an index is source code, as in `token = cookies.get(name)`.
    const isCode = /[([]/.test(text.charAt(index + whole.length + value.length))
    const isInUrl = /[?&#]/.test(text.charAt(index - 1))
    const isSecret = isNamed ? mayBeCredential(value) && !isCode : isInUrl && looksRandom(value)
    if (isSecret) learn(secrets, value)
  }
}

/** Calls `visit` for each string in a JSON value, and in JSON that those strings hold, with the name that it has. */
export const forEachString = (value: unknown, visit: (name: string, text: string) => void, name = "", depth = 0) => {
  if (depth > maxDepth) return
  if (typeof value === "string") {
    const inner = parseJson(value)
    if (inner === undefined) visit(name, value)
    else forEachString(inner, visit, name, depth + 1)
  } else if (Array.isArray(value)) for (const item of value) forEachString(item, visit, name, depth + 1)
  else if (typeof value === "object" && value !== null) {
    const label = "name" in value && typeof value.name === "string" ? value.name : name
    for (const [key, item] of Object.entries(value))
      forEachString(item, visit, key === "value" ? label : key, depth + 1)
  }
}

/** Learns the token-like fields of a JSON value, or of a text that holds JSON or anything else. */
export const learnValue = (secrets: Secrets, value: unknown, name = ""): void =>
  forEachString(
    value,
    (key, text) => (namesSecret(key) && mayBeCredential(text) ? learn(secrets, text) : learnText(secrets, text)),
    name
  )

const fieldsOf = (body: string): unknown => {
  if (/^[^\s=]+=\S*$/.test(body)) return Object.fromEntries(new URLSearchParams(body))
  const parts = Array.from(body.matchAll(multipartField), ([, name, value]) => ({ name, value }))
  return [body, parts]
}

/** What a client sends under a password's name is one, however plain it looks. */
export const learnSent = (secrets: Secrets, body: string): void => {
  const fields = parseJson(body) ?? fieldsOf(body)
  learnValue(secrets, fields)
  forEachString(fields, (name, text) => namesPassword(name) && text.length >= 6 && learn(secrets, text))
}

/** Whether a value that a browser keeps may prove who its user is. */
export const isKeptCredential = (name: string, value: string): boolean =>
  looksRandom(value) || (namesSession(name) && mayBeCredential(value))

/** Learns a value of localStorage, sessionStorage or IndexedDB. */
export const learnStored = (secrets: Secrets, name: string, value: unknown): void =>
  forEachString(
    value,
    (key, text) => (isKeptCredential(key, text) ? learn(secrets, text) : learnText(secrets, text)),
    name
  )

type Cookie = Header & { readonly httpOnly?: boolean }

const unquoted = (value: string) => value.replace(/^"(.*)"$/, "$1")

const learnCookieValue = (secrets: Secrets, { name, value, httpOnly }: Cookie) => {
  const bare = unquoted(value)
  if (isKeptCredential(name, bare) || (httpOnly && mayBeCredential(bare))) {
    learn(secrets, bare)
    // Of a signed cookie, the server knows the part before the signature, and may print it.
    for (const part of unescaped(bare).split(/[.:|]/)) if (looksRandom(part)) learn(secrets, part)
  }
  // Masking a plain word wherever it stands would make messages unreadable.
  else if (bare && namesSession(name)) secrets.add(`${name}=${value}`)
}

export const learnCookie = (secrets: Secrets, cookie: Cookie): void => {
  learnCookieValue(secrets, cookie)
  learnValue(secrets, unescaped(unquoted(cookie.value)))
}

const toCookie = (pair: string): Header => {
  const at = pair.indexOf("=")
  return { name: pair.slice(0, Math.max(at, 0)).trim(), value: pair.slice(at + 1).trim() }
}

const toSetCookie = (line: string): Cookie => ({
  ...toCookie(line.split(";", 1)[0] ?? ""),
  httpOnly: /;\s*httponly/i.test(line)
})

export const learnHeaders = (secrets: Secrets, headers: Iterable<Header>): void => {
  for (const { name, value } of headers) {
    if (/^cookie$/i.test(name)) for (const pair of value.split(";")) learnCookie(secrets, toCookie(pair))
    else if (/^set-cookie$/i.test(name)) for (const line of value.split("\n")) learnCookie(secrets, toSetCookie(line))
    else if (namesSecret(name)) {
      const credential = value.replace(/^\w+ +/, "")
      if (credential.length >= 6 && credential !== "undefined") learn(secrets, credential)
      if (/^basic /i.test(value)) secrets.add(`${Buffer.from(credential, "base64")}`.replace(/^[^:]*:/, ""))
    } else learnText(secrets, value)
  }
}

export const learnSession = (secrets: Secrets, { cookies, origins }: Session): void => {
  for (const cookie of cookies) learnCookie(secrets, cookie)
  for (const { localStorage, sessionStorage = [], indexedDB } of origins) {
    for (const { name, value } of [...localStorage, ...sessionStorage]) learnStored(secrets, name, value)
    learnStored(secrets, "", indexedDB)
  }
}
