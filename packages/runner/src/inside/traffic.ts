import { subscribe } from "node:diagnostics_channel"
import type { ClientRequest, IncomingMessage } from "node:http"
import type { Facts } from "../channel/Facts.ts"
import { noteServer } from "../server/noteServer.ts"

export interface SeenResponse {
  readonly url: string
  /** Names come in any case. */
  readonly headers: Readonly<Record<string, unknown>>
  /** As the browser reports them. */
  readonly fromServiceWorker?: boolean
  readonly fromDiskCache?: boolean
  readonly remoteIPAddress?: string
}

/** @param name In lower case. */
export const headerOf = ({ headers }: Pick<SeenResponse, "headers">, name: string): string | undefined => {
  const key = Object.keys(headers).find((it) => it.toLowerCase() === name)
  return key && `${headers[key]}`
}

/** A URL without credentials, query or fragment. A WebSocket's is that of its handshake. */
export const bareUrl = (url: string): string => {
  const parsed = URL.parse(url.replace(/^ws/, "http"))
  if (!parsed) return url.replace(/[?#].*/s, "")
  return parsed.protocol === "data:" ? "data:" : `${parsed.protocol}//${parsed.host}${parsed.pathname}`
}

export const noteRequest = (facts: Facts, method: string, url: string): void => {
  if (/^(http|ws)s?:/.test(url)) facts.add("request", `${method} ${bareUrl(url)}`)
}

/** `outcome` is a status code or a network error. */
export const noteOutcome = (facts: Facts, method: string, url: string, outcome: number | string): void => {
  // Leaving a page aborts whatever it was loading.
  const isFailure = typeof outcome === "number" ? outcome >= 400 : !/abort|cancel/i.test(outcome)
  if (isFailure && url.startsWith("http") && !url.endsWith("/favicon.ico"))
    facts.add("refused", `${method} ${bareUrl(url)} ${outcome}`)
}

/**
 * Every response that a test can see passes through here with the facts of its owner: those of pages and workers,
 * redirects, WebSocket handshakes, API request contexts and the test's own `fetch` and `http`.
 */
export const noteResponse = (facts: Facts, response: SeenResponse): void => {
  if (!/^(http|ws)s?:/.test(response.url)) return
  const { origin } = new URL(bareUrl(response.url))
  facts.add("answered", origin)
  const header = (name: string) => headerOf(response, name) ?? ""
  const modifiedAtMs = Date.parse(header("last-modified"))
  if (modifiedAtMs && /html|css|javascript/.test(header("content-type")))
    facts.add("dated", `${origin} ${modifiedAtMs}`)
  noteServer(facts, origin, response)
}

interface UndiciRequest {
  readonly origin: string | URL
  readonly path: string
  readonly method: string
}

/** Headers that were given as a list are kept only as text, and `request.host` lacks the port. */
const hostOf = (request: ClientRequest) =>
  request.getHeader("host") ?? /^host: *(.+)/im.exec(Reflect.get(request, "_header") ?? "")?.[1] ?? request.host

/** Through a proxy, the path is the whole URL. */
export const urlOfRequest = (request: ClientRequest): string =>
  request.path.startsWith("/") ? `${request.protocol}//${hostOf(request)}${request.path}` : request.path

/** Notes this process's own requests, which include those of Playwright's API request contexts. */
export const watchOwnTraffic = (ownerOf: (url: string) => Facts | undefined): void => {
  subscribe("http.client.request.start", (event) => {
    const { request } = event as { request: ClientRequest }
    const url = urlOfRequest(request)
    const facts = URL.canParse(url) ? ownerOf(url) : undefined
    if (!facts) return
    noteRequest(facts, request.method, url)
    // Listening for "response" or "upgrade" would change what Node does when nobody else listens.
    const emit = request.emit
    request.emit = (name: string, ...args: Array<unknown>) => {
      if (name === "response" || name === "upgrade")
        noteResponse(facts, { url, headers: (args[0] as IncomingMessage).headers })
      if (name === "response") noteOutcome(facts, request.method, url, (args[0] as IncomingMessage).statusCode ?? 0)
      return Reflect.apply(emit, request, [name, ...args])
    }
  })

  const owners = new WeakMap<UndiciRequest, Facts>()
  const urlOf = ({ origin, path }: UndiciRequest) => `${new URL(origin).origin}${path}`
  subscribe("undici:request:create", (event) => {
    const { request } = event as { request: UndiciRequest }
    const facts = URL.canParse(`${request.origin}`) ? ownerOf(urlOf(request)) : undefined
    if (!facts) return
    owners.set(request, facts)
    noteRequest(facts, request.method, urlOf(request))
  })
  subscribe("undici:request:headers", (event) => {
    const { request, response } = event as { request: UndiciRequest; response: { headers: ReadonlyArray<Buffer> } }
    const facts = owners.get(request)
    const headers: Record<string, string> = {}
    for (let at = 0; at < response.headers.length; at += 2)
      headers[`${response.headers[at]}`] = `${response.headers[at + 1]}`
    if (facts) noteResponse(facts, { url: urlOf(request), headers })
  })
}
