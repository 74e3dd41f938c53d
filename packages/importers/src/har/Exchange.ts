import { isCredentialName } from "@vera/core/plain"
import { isJsonType } from "../request/requestBody.ts"
import { pathOf } from "../request/responsePath.ts"
import { type Fields, fields, list, parseJson, text } from "../source/loose.ts"

/** A value in a response that a later request may send back. */
export interface Offer {
  readonly value: string
  readonly name: string
  /** The words that say what it identifies. */
  readonly about: string
  readonly from: string | { readonly from: string; readonly regex: string } | { readonly cookie: string }
}

/** What replaying needs of an entry. The response's body is not kept. */
export interface Exchange {
  readonly source: string
  readonly time: number
  readonly page: string
  readonly method: string
  readonly url: URL
  readonly headers: ReadonlyArray<readonly [string, string]>
  readonly postData: Fields
  /** Undefined when no response was recorded. */
  readonly status: number | undefined
  readonly mimeType: string
  readonly resourceType: string
  readonly setCookies: ReadonlyArray<string>
  readonly offers: ReadonlyArray<Offer>
}

const maxOffers = 400
const maxSearchedLength = 4 * 2 ** 20

const pairs = (value: unknown) => list(value).map((it) => [text(fields(it).name), text(fields(it).value)] as const)

export const headerOf = ({ headers }: Pick<Exchange, "headers">, name: string): string =>
  headers.find(([key]) => key.toLowerCase() === name)?.[1] ?? ""

export const isIdName = (name: string): boolean =>
  /(^|[_-])(id|uuid|slug|key|code|ref|number)$|[a-z](Id|ID)$/.test(name)

/** Breadth first, so that the limit spares a token that follows a long list. */
const offersInJson = (body: unknown, about: string) => {
  const offers: Array<Offer> = []
  const queue: Array<readonly [unknown, ReadonlyArray<string | number>]> = [[body, []]]
  for (const [value, keys] of queue) {
    if (offers.length >= maxOffers) break
    const name = keys.findLast((key) => typeof key === "string") ?? "value"
    if (typeof value === "object" && value !== null && queue.length < maxOffers * 10)
      for (const [key, part] of Object.entries(value).slice(0, 200))
        queue.push([part, [...keys, Array.isArray(value) ? Number(key) : key]])
    const isText = typeof value === "string" && /^\S{1,8000}$/.test(value) && !/^\d{4}-\d\d-\d\d|^https?:/.test(value)
    if (!isText && !Number.isSafeInteger(value)) continue
    if (isIdName(name) || (isText && (isCredentialName(name) || /^(?=.*\d).{16}/.test(value))))
      offers.push({ value: `${value}`, name, about: `${about} ${keys.join(" ")}`, from: pathOf("json", keys) })
  }
  return offers
}

const offersInHtml = (html: string): Array<Offer> =>
  Array.from(html.matchAll(/<(input|meta)\b[^<>]*>/gi)).flatMap(([tag, kind]) => {
    const name = /\bname=["']([\w.:$-]+)["']/.exec(tag)?.[1]
    const [, key, value] = /\b(value|content)=["']([^"'\s&]{8,})["']/.exec(tag) ?? []
    if (!name || !value || !(kind === "meta" ? isCredentialName(name) : /hidden/i.test(tag))) return []
    const regex = `<(?=[^<>]*name=["']${name.replace(/[.$]/g, "\\$&")}["'])[^<>]*${key}=["']([^"']*)`
    return { value, name, about: name, from: { from: "text", regex } }
  })

const offersInHeaders = (headers: Exchange["headers"], url: URL): Array<Offer> =>
  headers.flatMap(([name, value]): Array<Offer> => {
    const from = pathOf("headers", [name.toLowerCase()])
    if (!/^location$/i.test(name))
      return /^etag$/i.test(name) || (isCredentialName(name) && !/cookie/i.test(name))
        ? [{ value, name, about: name, from }]
        : []
    const next = URL.parse(value, url.href)
    const last = /([^/]*)\/([^/]*\d[^/]*)\/?$/.exec(next?.pathname ?? "")
    return [
      ...(last
        ? [{ value: `${last[2]}`, name: "id", about: `${last[1]}`, from: { from, regex: "([^/?#]+)/?(?:[?#]|$)" } }]
        : []),
      ...Array.from(next?.searchParams ?? [])
        .filter(([key, it]) => /^\w+$/.test(key) && /^[\w.~-]{8,}$/.test(it))
        .map(([key, it]) => ({ value: it, name: key, about: key, from: { from, regex: `[?&]${key}=([^&#]*)` } }))
    ]
  })

/** A part of a string keeps the whole alive, and with it a response's body. */
const detached = (offer: Offer): Offer => JSON.parse(JSON.stringify(offer))

/** Undefined for an entry without a request that names a URL. */
export const toExchange = (entry: unknown, source: string): Exchange | undefined => {
  const { request: sent, response: got, startedDateTime, pageref, _resourceType } = fields(entry)
  const [request, response] = [fields(sent), fields(got)]
  const headers = pairs(request.headers)
  const url = URL.parse(text(request.url), `http://${headerOf({ headers }, "host") || "localhost"}`)
  if (!url || !request.url) return undefined
  if (!url.search)
    for (const [name, value] of pairs(request.queryString)) if (name) url.searchParams.append(name, value)
  const content = fields(response.content)
  const received = pairs(response.headers)
  const mimeType = (text(content.mimeType) || headerOf({ headers: received }, "content-type")).split(";")[0] ?? ""
  const stored = text(content.text)
  const isSearched = (isJsonType(mimeType) || /html/.test(mimeType)) && stored.length < maxSearchedLength
  const body = !isSearched ? "" : content.encoding === "base64" ? Buffer.from(stored, "base64").toString() : stored
  const cookies = new Map([
    ...pairs(response.cookies),
    ...received
      .filter(([name]) => /^set-cookie$/i.test(name))
      .flatMap(([, value]) =>
        Array.from(value.matchAll(/^([^=\s]+)=([^;\n]*)/gm), (it) => [`${it[1]}`, `${it[2]}`] as const)
      )
  ])
  const sentCookies = pairs(request.cookies).map((pair) => ["cookie", pair.join("=")] as const)
  return {
    source,
    time: Date.parse(text(startedDateTime)),
    page: text(pageref),
    method: text(request.method).toUpperCase() || "GET",
    url,
    headers: headerOf({ headers }, "cookie") ? headers : [...headers, ...sentCookies],
    postData: fields(request.postData),
    status: response.status === undefined ? undefined : Number(response.status),
    mimeType,
    resourceType: text(_resourceType),
    setCookies: [...cookies.keys()],
    offers: [
      ...Array.from(cookies, ([name, value]) => ({ value, name, about: name, from: { cookie: name } })),
      ...offersInHeaders(received, url),
      ...(isJsonType(mimeType) ? offersInJson(parseJson(body), url.pathname) : offersInHtml(body).map(detached))
    ]
  }
}
