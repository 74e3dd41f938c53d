import { matchesRoute } from "../routes/matchesRoute.ts"

export interface Selector {
  kind: "test-id" | "label" | "text" | "id" | "class" | "route"
  value: string
  /** Only "substring" ignores case. For a route, "substring" is the literal part of a URL glob. */
  match: "exact" | "substring" | "prefix" | "regexp"
  flags?: string
  line: number
}

export interface Offered {
  /** A "string" is any other literal, which may reach the page through a variable. */
  kind: Selector["kind"] | "string"
  value: string
  /** The value goes on with a part that is computed. */
  isPrefix?: boolean
  path: string
  line: number
}

const isWording = (kind: string) => kind === "text" || kind === "label"

const routeMatches = ({ value, match }: Selector, offered: Offered): boolean => {
  if (match === "substring" && offered.value.toLowerCase().includes(value.toLowerCase())) return true
  // A route made of parameters alone matches every path and so says nothing.
  if (!/\/[\p{L}\p{N}]/u.test(offered.value)) return value === offered.value
  return matchesRoute(
    offered.value + (offered.isPrefix ? ":rest" : ""),
    match === "prefix" && value.endsWith("/") ? `${value}*` : value
  )
}

const matcher = (selector: Selector): ((offered: Offered) => boolean) => {
  const { kind, value, match, flags = "" } = selector
  if (match === "regexp") {
    const pattern = new RegExp(value, flags.replace(/[gy]/g, ""))
    return (offered) => pattern.test(offered.value)
  }
  if (kind === "route") return (offered) => routeMatches(selector, offered)
  const lowerCase = value.toLowerCase()
  if (match === "substring") return (offered) => offered.value.toLowerCase().includes(lowerCase)
  return (offered) =>
    (match === "prefix" ? offered.value.startsWith(value) : offered.value === value) ||
    (offered.isPrefix === true && value.startsWith(offered.value))
}

/** The used selectors that something in `before` satisfied and nothing in `after` does. */
export const lostSelectors = (
  before: Offered[],
  after: Offered[],
  used: Selector[]
): Array<{ selector: Selector; offered: Offered }> => {
  const key = ({ kind, value, isPrefix }: Offered) => `${kind} ${isPrefix === true} ${value}`
  const distinct = (all: Offered[]) => new Map(all.toReversed().map((offered) => [key(offered), offered]))
  const [old, current] = [distinct(before), distinct(after)]
  const removed = [...old.values()].filter((offered) => !current.has(key(offered))).reverse()
  const remaining = [...current.values()]
  const added = remaining.filter((offered) => !old.has(key(offered)))

  return used.flatMap((selector) => {
    const matches = matcher(selector)
    const satisfies = (offered: Offered) =>
      (offered.kind === selector.kind || (isWording(offered.kind) && isWording(selector.kind))) && matches(offered)
    const candidates = removed.filter(satisfies)
    const offered = candidates.find(({ isPrefix }) => !isPrefix) ?? candidates[0]
    if (!offered) return []
    // A computed value that was there all along is no stand-in for a literal one. Any new string may be, as a constant.
    const isKept =
      remaining.some((other) => (offered.isPrefix || !other.isPrefix) && satisfies(other)) ||
      added.some(
        (other) =>
          satisfies(other) || (/^(string|text|id)$/.test(other.kind) && selector.kind !== "route" && matches(other))
      )
    return isKept ? [] : { selector, offered }
  })
}
