import { isLoginUrl } from "@vera/runner"
import { patternOf } from "../page/patternOf.ts"
import type { Miss } from "./Tab.ts"

export interface Explanation {
  /** `unavailable` is how an outage looks, and `denied` how a lost login does. */
  readonly kind: "gone" | "broken" | "unavailable" | "denied" | "forbidden" | "not-a-page"
  /** What follows the page's name, such as `answers 404`. */
  readonly detail: string
  /** The page or the site that it redirects to. */
  readonly to?: string
}

/** What it means that a URL gave no page. */
export const explainMiss = (miss: Miss, url: URL): Explanation => {
  switch (miss.kind) {
    case "not-a-page":
      return { kind: "not-a-page", detail: "is no HTML page" }
    case "failed":
      return { kind: /answers 500|REDIRECTS/.test(miss.detail) ? "broken" : "unavailable", detail: miss.detail }
    case "redirect": {
      const to = new URL(miss.to)
      const isOwn = to.origin === url.origin
      const isDenied = isLoginUrl(miss.to) && !isLoginUrl(url.href)
      const place = isOwn ? patternOf(to) : to.origin
      return { kind: isDenied ? "denied" : "gone", detail: `leads to ${place}`, to: place }
    }
    case "status": {
      const { status } = miss
      const kinds: Record<number, Explanation["kind"]> = { 401: "denied", 403: "forbidden", 404: "gone", 410: "gone" }
      const kind = kinds[status] ?? ([408, 429, 502, 503, 504].includes(status) ? "unavailable" : "broken")
      return { kind, detail: status === 404 ? "is not found" : `answers ${status}` }
    }
  }
}
