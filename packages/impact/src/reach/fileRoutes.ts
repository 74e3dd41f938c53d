export interface FileRoute {
  /** Matches the paths of requests that the file may help to answer. */
  readonly pattern: RegExp
  /** The route as a user would write it. */
  readonly label: string
  /** It answers one route, rather than all those below it. */
  readonly isLeaf: boolean
}

const appFile =
  /(?:^|\/)app\/(.*?)\/?(?<=\/)(?:(page|route)|layout|template|loading|error|default|(not-found|global-error|global-not-found|forbidden|unauthorized|sitemap|robots|manifest|(?:apple-)?icon\d*|(?:opengraph|twitter)-image))\.[jt]sx?$/
const pagesFile = /(?:^|\/)pages\/(.*?)\/?(?<=\/)([^/]+)\.[jt]sx?$/
const hookFile = /^(?:(?:apps|packages)\/[^/]+\/)?(?:src\/)?(middleware|proxy|instrumentation(-client)?)\.[jt]s$/

const everyRoute: FileRoute = { pattern: /^/, label: "every route", isLeaf: false }

const routeAt = (folders: ReadonlyArray<string>, isLeaf: boolean): FileRoute => {
  // Groups and slots are no part of a URL, and an intercepting route can stand for any other.
  if (folders.some((it) => it.startsWith("(."))) return everyRoute
  const segments = folders.filter((it) => it && !/^\(.*\)$|^@/.test(it))
  const source = segments.map((segment, index) => {
    if (segment.includes("...")) return "(/.*)?"
    // Middleware often fills in a leading locale or tenant.
    if (segment.startsWith("[")) return index === 0 ? "(/[^/]+)?" : "/[^/]+"
    return `/(\\*|${encodeURI(segment).replace(/[^\w%]/g, "\\$&")})`
  })
  // The start is left open for a base path. The pages router fetches a page's props as JSON.
  const start = segments.length > 0 ? "" : "^(/[^/]+)?"
  const pattern = new RegExp(`${start}${source.join("")}${isLeaf ? "(\\.json|\\.rsc|/)?$" : ""}`)
  return { pattern, label: `/${segments.join("/")}`, isLeaf }
}

/** What Next.js would serve from a file, given its path. */
export const fileRouteOf = (path: string): FileRoute | undefined => {
  if (!/app\/|pages\/|middleware|proxy|instrumentation/.test(path) || /\.(test|spec|stories)\./.test(path))
    return undefined
  const [inApp, folders = "", leaf, global] = appFile.exec(path) ?? []
  if (inApp) return global ? everyRoute : routeAt(folders.split("/"), Boolean(leaf))
  const [inPages, parents = "", name = ""] = pagesFile.exec(path) ?? []
  if (inPages && !/(^|\/)(e2e|tests?|playwright|components)\//.test(path))
    return /^(_\w+|404|500)$/.test(name)
      ? everyRoute
      : routeAt([...parents.split("/"), name.replace(/^index$/, "")], true)
  return hookFile.test(path) ? everyRoute : undefined
}
