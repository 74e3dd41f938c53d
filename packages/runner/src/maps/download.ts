import { readFile, stat } from "node:fs/promises"
import type { IncomingMessage } from "node:http"
import { text } from "node:stream/consumers"
import { createGunzip } from "node:zlib"
import { isLoopback } from "@vera/core/plain"

export interface Download {
  readonly text: string
  readonly modifiedAtMs: number | undefined
}

const timeoutMs = 30_000
const maxRedirects = 3
/** Headers that describe the browser's own request rather than who makes it. */
const unsharedHeader =
  /^(:|sec-|if-|content-|proxy-|(accept.*|host|connection|range|upgrade.*|origin|service-worker)$)/i

const get = async (
  url: URL,
  sent: Readonly<Record<string, string>>,
  redirects: number
): Promise<Download | undefined> => {
  const client = url.protocol === "https:" ? await import("node:https") : await import("node:http")
  const headers = Object.fromEntries(Object.entries(sent).filter(([name]) => !unsharedHeader.test(name)))
  // Browsers resolve these names themselves, and the system may not.
  const hostname = url.hostname.endsWith(".localhost") ? { hostname: "localhost" } : {}
  const response = await new Promise<IncomingMessage>((resume, fail) => {
    // Tests often accept any certificate. Over a network, the browser's cookies and tokens go only to a valid one.
    const rejectUnauthorized = Object.keys(headers).length > 0 && !isLoopback(url.href)
    const options = { ...hostname, rejectUnauthorized, signal: AbortSignal.timeout(timeoutMs) }
    const accept = { host: url.host, accept: "application/json, */*" }
    client.get(url, { ...options, headers: { ...headers, ...accept } }, resume).on("error", fail)
  })
  if (response.statusCode !== 200) {
    response.resume()
    const next = response.headers.location && new URL(response.headers.location, url)
    return next && next.origin === url.origin && redirects > 0 ? get(next, sent, redirects - 1) : undefined
  }
  const isZipped = response.headers["content-encoding"] === "gzip"
  return {
    text: await text(isZipped ? response.compose(createGunzip()) : response),
    modifiedAtMs: Date.parse(response.headers["last-modified"] ?? "") || undefined
  }
}

/** The text at a `data:`, `file:` or HTTP URL, or nothing. It follows redirects only within the origin. */
export const download = async (url: URL, headers: Readonly<Record<string, string>>): Promise<Download | undefined> => {
  try {
    if (url.protocol === "file:") return { text: await readFile(url, "utf8"), modifiedAtMs: (await stat(url)).mtimeMs }
    if (url.protocol !== "data:")
      return await get(url, headers, maxRedirects).catch((error) =>
        /CERT|SIGNATURE/.test(error.code) ? get(url, {}, maxRedirects) : undefined
      )
    const comma = url.href.indexOf(",")
    const data = url.href.slice(comma + 1)
    const isBase64 = url.href.slice(0, comma).endsWith(";base64")
    return {
      text: isBase64 ? Buffer.from(data, "base64").toString() : decodeURIComponent(data),
      modifiedAtMs: undefined
    }
  } catch {
    return undefined
  }
}
