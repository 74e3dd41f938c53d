import type { Browsing } from "@vera/runner"
import { XMLParser } from "fast-xml-parser"
import { addressOf } from "../page/patternOf.ts"
import { getText } from "./getText.ts"

const [mostFiles, mostUrls] = [50, 100_000]

const parser = new XMLParser({ removeNSPrefix: true, parseTagValue: false })

const locationsIn = (document: unknown, root: string, entry: string): Array<string> =>
  [Reflect.get(Object(Reflect.get(Object(document), root)), entry) ?? []].flat().map((it) => `${Object(it).loc ?? ""}`)

const parse = (text: string) => {
  if (!text.trimStart().startsWith("<")) return { pages: text.split(/[\r\n]+/), files: [] }
  // An app answers any path with its own page, and no sitemap declares entities.
  const document: unknown = /<!doctype/i.test(text) ? undefined : parser.parse(text)
  return { pages: locationsIn(document, "urlset", "url"), files: locationsIn(document, "sitemapindex", "sitemap") }
}

/**
 * The pages in the app's sitemaps and their indexes. A copy of a site often lists the host of the original, so only
 * paths are taken, and no other host is asked.
 */
export const readSitemaps = async (
  get: Browsing["get"],
  named: ReadonlyArray<string>,
  base: URL,
  onFailure: (address: string) => void
): Promise<Array<string>> => {
  const rebased = (location: string) => {
    const url = /^(https?:\/)?\//i.test(location.trim()) && URL.parse(location.trim(), base.href)
    return url ? [base.origin + addressOf(url)] : []
  }
  const files = new Set([...named, "/sitemap.xml", new URL("sitemap.xml", base).href].flatMap(rebased))
  let pages: Array<string> = []
  let count = 0
  for (const file of files) {
    const url = new URL(file)
    const found =
      ++count <= mostFiles && pages.length < mostUrls
        ? await getText(get, url)
            .then(({ status, text }) => (status < 500 ? parse(text) : undefined))
            .catch(() => undefined)
        : undefined
    if (!found) onFailure(url.pathname)
    for (const inner of found?.files.flatMap(rebased) ?? []) files.add(inner)
    pages = pages.concat(found?.pages.flatMap(rebased) ?? [])
  }
  return pages
}
