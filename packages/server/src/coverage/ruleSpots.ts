import { type Evidence, matchesRoute } from "@vera/impact/maps"
import type { Inventory } from "@vera/sdk/api"
import { isReached, type Part, type Spot, together } from "./Spot.ts"

type Rule = Inventory["rules"][number]

const ruleSpot = (evidence: Evidence, files: ReadonlyArray<Spot>, rule: Rule): Spot => {
  // A repository sends the files that its globs match. A rule of the server names files and folders.
  const places = new Set(rule.paths.map((path) => path.replace(/\/\*{0,2}$/, "")))
  const isNamed = (path: string): boolean =>
    places.has(path) || (path.includes("/") && isNamed(path.slice(0, path.lastIndexOf("/"))))
  const named = places.size > 0 ? files.filter(({ key }) => isNamed(key)) : []
  const routeParts = () =>
    rule.routes.map((name): Part => {
      const paths = evidence.subjects("requests").filter((it) => matchesRoute(name.replace(/^[A-Z]+\s+/, ""), it))
      const reachers = together(paths.map((path) => ({ rows: evidence.used("requests", path), keys: [] })))
      return { name, line: null, reachers }
    })
  const isClaimed = rule.tests.length > 0
  const isTouched = () => named.some(({ reached }) => reached > 0) || routeParts().some((it) => isReached(it.reachers))
  return {
    key: rule.key,
    name: rule.key,
    isFolder: false,
    status: isClaimed ? "covered" : isTouched() ? "partial" : "uncovered",
    detail: rule.statement,
    size: 1,
    reached: isClaimed ? 1 : 0,
    reachers: () => ({ rows: 0n, keys: rule.tests }),
    parts: () => [...named.map((it) => ({ name: it.key, line: null, reachers: it.reachers() })), ...routeParts()]
  }
}

/** A rule is covered when a test claims it, and partial when tests only reach its files or routes. */
export const ruleSpots = (evidence: Evidence, files: ReadonlyArray<Spot>, rules: ReadonlyArray<Rule>): Array<Spot> => {
  const byKey = new Map<string, Rule>()
  for (const rule of rules)
    byKey.set(rule.key, { ...rule, tests: [...rule.tests, ...(byKey.get(rule.key)?.tests ?? [])] })
  return Array.from(byKey.values(), (rule) => ruleSpot(evidence, files, rule))
}
