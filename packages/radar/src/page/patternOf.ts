import { isRandomWord } from "./withoutGenerated.ts"

/** Parameters that choose which page is shown. Any other pages, sorts, filters or tracks the same one. */
const viewParameter = /^(tab|view|route|page|action|section|screen|panel|module|controller|step|do|op|p|r)$/i
const month =
  /^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|(sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?))$/i

const isId = (segment: string) => {
  const name = segment.replace(/\.[a-z]{2,5}$/i, "")
  return (
    // Numbers and dates, a key such as ORD-17, a number with a title before or after it, an address, a masked token
    /^(?=.*\d)[\d_.:+TWZ-]+$|^[A-Z]{1,6}-?\d+$|^\d{2,}-\D|[-_]\d{5,}$|.(@|%40).+\.|^\*$/.test(name) ||
    /(^|-)[\da-f]{8}-[\da-f-]{27}$/i.test(name) ||
    name.split(/[-_]/).some((word) => word.length >= 8 && isRandomWord(word)) ||
    (name.length >= 10 && /^(?=.*\d.*\d)[a-z\d]+$/i.test(name) && /\d[a-z]+\d/i.test(name))
  )
}

const pathPattern = (path: string) => {
  const segments = path.split("/").flatMap((it) => it.replace(/;.*/, "") || [])
  if (/^index\.(html?|php)$/.test(segments.at(-1) ?? "")) segments.pop()
  const hasYear = segments.some((it) => /^(19|20)\d\d$/.test(it))
  return `/${segments.map((it) => (isId(it) || (hasYear && month.test(it)) ? ":id" : it)).join("/")}`
}

const queryPattern = (query: string) => {
  const kept = [...new URLSearchParams(query)].filter(
    ([name, value]) => viewParameter.test(name) && /^[a-z/][\w/.-]{0,60}$/i.test(value) && !isId(value)
  )
  const pairs = new Set(kept.map(([name, value]) => `${name}=${value}`))
  return pairs.size > 0 ? `?${[...pairs].sort().join("&")}` : ""
}

const parse = (url: string | URL) => (typeof url === "string" ? URL.parse(url, "http://app") : url)

/** A URL from its origin on, without a fragment that only names a place in the page. */
export const addressOf = ({ pathname, search, hash }: URL): string =>
  pathname + search + (/^#!?\//.test(hash) ? hash : "")

/** The name of the page that a URL or path shows: `/orders/17?sort=date` is `/orders/:id`. */
export const patternOf = (url: string | URL): string => {
  const { pathname = "/", search = "", hash = "" } = parse(url) ?? {}
  const [, mark = "", route = "/", query = ""] = /^(#!?)(\/[^?#]*)(\?[^#]*)?/.exec(hash) ?? []
  const routed = pathPattern(route) + queryPattern(query)
  return pathPattern(pathname) + queryPattern(search) + (routed === "/" ? "" : mark + routed)
}

/** What the patterns of sibling pages share: `/products/` for `/products/mug`. */
export const parentOf = (pattern: string): string => pattern.replace(/[^/=]*$/, "")

/** Whether a pattern has something before its last segment, as that of a record does. */
export const isNested = (pattern: string): boolean => /[^/#!]/.test(parentOf(pattern))

/** The same for sibling pages that are built alike. */
export const familyOf = ({ pattern, digest }: { readonly pattern: string; readonly digest: string }): string =>
  `${parentOf(pattern)} ${digest}`

/** A pattern or an address without its queries. */
export const pathOf = (pattern: string): string => pattern.replace(/\?[^#]*/g, "")
