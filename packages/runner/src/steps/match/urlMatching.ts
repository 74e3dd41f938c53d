import { isMatcherList, type Matcher, type Pattern } from "@vera/core/steps"
import { search } from "./bounded.ts"

/** Resolves the URLs that a matcher compares with, so that `/cart` means the app's. */
export const absoluteUrls = (matcher: Matcher, baseUrl: string | undefined): Matcher => {
  const resolve = <Value>(url: Value) => (typeof url === "string" ? (URL.parse(url, baseUrl)?.href ?? url) : url)
  if (typeof matcher !== "object" || matcher === null || isMatcherList(matcher)) return resolve(matcher)
  const { equals, oneOf, not, all } = matcher
  return {
    ...matcher,
    equals: resolve(equals),
    oneOf: oneOf?.map(resolve),
    all: all?.map((item) => absoluteUrls(item, baseUrl)),
    not: not === undefined ? undefined : absoluteUrls(not, baseUrl)
  }
}

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

/** Playwright's globs: `*` stops at a slash, `**` does not, `{a,b}` is either, and `?` is itself. */
const globSource = (glob: string): string =>
  glob.replace(/\\(.)|\{([^{}]*)\}|(?<=\/)\*\*+\/|\*\*+|./gs, (token, escaped?: string, choices?: string) => {
    if (escaped !== undefined) return literal(escaped)
    if (choices !== undefined)
      return `(?:${choices
        .split(/(?<!\\),/)
        .map(globSource)
        .join("|")})`
    if (token.startsWith("**")) return token.endsWith("/") ? "(?:.+/)?" : ".*"
    return token === "*" ? "[^/]*" : literal(token)
  })

/** Tells the URLs that a glob or regular expression fits. */
export const urlTest = (pattern: Pattern, baseUrl: string | undefined): ((url: string) => boolean) => {
  if (typeof pattern !== "string") return (url) => search(url, pattern.regex, pattern.flags) !== null
  const isRelative = !/^(\*|[^/]*:\/\/)/.test(pattern)
  const base = baseUrl && (pattern.startsWith("/") ? new URL(baseUrl).origin : new URL(".", baseUrl).href)
  const start = !isRelative ? "" : base ? literal(base) : pattern.startsWith("/") ? "\\w+://[^/]+" : ".*/"
  // A browser writes a URL with a path, and with spaces and other alphabets encoded.
  const glob = pattern
    .replace(/^\.\//, "")
    .replace(/^\w+:\/\/[^/*]+$/, "$&/")
    .replace(/[^!-~]+/gu, encodeURI)
  return urlTest({ regex: `^${start}${globSource(glob)}$` }, baseUrl)
}
