import { unescape as percentDecode } from "node:querystring"

const oneSegmentGroup = /^\((\?P?<\w+>)?(\\[dw]|\[\^\/\.?\]|\[(\w|-|\\[dw-])+\])(\+|\{[1-9][\d,]*\})\)$/
const innermostGroup = /\((?:\\.|\[[^\]]*\]|[^()\\[])*\)/g

const withoutGroups = (pattern: string): string => {
  const next = pattern.replace(innermostGroup, (group) => (oneSegmentGroup.test(group) ? ":x" : "*"))
  return next === pattern ? pattern : withoutGroups(next)
}

/** Each segment is literal, ":" for any one segment, or "*" for any number. */
const segmentsOf = (pattern: string): string[] => {
  const plain = withoutGroups(pattern)
    .replace(/\[[^\]]*\]/g, "*")
    .replace(/<((int|str|string|slug|uuid|float):)?\w+>|\{\w+(:(int|str|float|uuid))?\}/g, ":x")
    .replace(/<[^>]*>|\{[^}]*\}+/g, "*")
    .replace(/\\([./-])/g, "$1")
    .replace(/\/\?/g, "*")
  if (plain.includes("|")) return ["*"]
  return plain
    .split("/")
    .filter(Boolean)
    .map((segment) => (/[*+?\\]/.test(segment) ? "*" : segment.includes(":") ? ":" : comparable(segment)))
}

// Express ignores case, and patterns may or may not be percent-encoded.
const comparable = (segment: string): string => percentDecode(segment).toLowerCase()

/** Whether the pattern matches the end of the path, after any prefix. A `*` in the path is any one segment. */
export const matchesRoute = (pattern: string, requestPath: string): boolean => {
  const wanted = segmentsOf(pattern.replace(/^\^|\$$/g, ""))
  const path = requestPath
    .replace(/[?#].*/s, "")
    .split("/")
    .filter(Boolean)
    .map(comparable)
  // ends[i]: the pattern so far can end just before segment i.
  let ends = Array.from({ length: path.length + 1 }, () => true)
  for (const segment of wanted) {
    const first = ends.indexOf(true)
    if (first < 0) return false
    ends = ends.map((_, i, previous) =>
      segment === "*"
        ? i >= first
        : previous[i - 1] === true && (segment === ":" || path[i - 1] === "*" || path[i - 1] === segment)
    )
  }
  return ends.at(-1) === true
}
