import { gunzipSync } from "node:zlib"
import type { Browsing } from "@vera/runner"

const mostRedirects = 5
/** The most that a sitemap may hold. */
const mostBytes = 50 * 2 ** 20

/** A text file of the app. A redirect to another origin is not followed, and counts as no file. */
export const getText = async (get: Browsing["get"], url: URL, hops = 0): Promise<{ status: number; text: string }> => {
  const { status, headers, body } = await get(url)
  if (status >= 400) return { status, text: "" }
  if (status >= 300) {
    const next = URL.parse(headers.location ?? "", url.href)
    return next?.origin === url.origin && hops < mostRedirects
      ? getText(get, next, hops + 1)
      : { status: 404, text: "" }
  }
  const bytes = body[0] === 0x1f && body[1] === 0x8b ? gunzipSync(body, { maxOutputLength: mostBytes }) : body
  return { status, text: new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes) }
}
