import type { RuleReport } from "@vera/core"
import { pathMatcher } from "../config/readSettings.ts"
import type { Rule } from "../config/Settings.ts"
import { isScript } from "../fileKinds.ts"
import { rowsOf, union } from "../map/Rows.ts"
import type { Impact } from "../reach/Impact.ts"
import type { Project } from "../reach/Project.ts"
import { editedRoutes, routesIn } from "../reach/reachRoutes.ts"
import type { Change } from "../reach/Sides.ts"
import { matchesRoute } from "../routes/matchesRoute.ts"
import type { ListedTest } from "../select/listTests.ts"
import type { Selection } from "../select/selectTests.ts"

export interface JudgedChange {
  readonly change: Change
  readonly impact: Impact
}

const withoutMethod = (route: string) => route.trim().replace(/^[a-z]+\s+/i, "")

/** The routes whose handlers a change edits; if it is not inside handlers, all those of its file. */
const routesTouched = async (project: Project, { change, impact }: JudgedChange) => {
  const mayHandle =
    change.path.endsWith(".py") || (isScript(change.path) && !project.evidence.knows("browser", change.path))
  const routes = mayHandle ? ((await editedRoutes(project, change)) ?? (await routesIn(project, change.path))) : []
  return [...impact.routes, ...routes.map((it) => it.pattern)]
}

/** The rules that the changes touch, each with how well tests protect it from them. */
export const judgeRules = async (
  project: Project,
  changes: ReadonlyArray<JudgedChange>,
  tests: ReadonlyMap<string, ListedTest>,
  { rowsOf: rowsByTest }: Selection
): Promise<Array<RuleReport>> => {
  const { settings, evidence } = project
  const live = changes.filter(({ impact }) => impact.effect !== "inert")
  const hasRoutes = settings.rules.some((rule) => rule.routes?.length)
  const routes = await Promise.all(live.map((it) => (hasRoutes ? routesTouched(project, it) : [])))
  const rowsFor = (ids: Iterable<string>) =>
    rowsOf([...ids].flatMap((id) => rowsByTest.get(id)?.map((row) => row.position) ?? []))

  const judge = ({ id, statement, paths, routes: written = [] }: Rule): RuleReport | [] => {
    const isNamed = pathMatcher(settings, paths)
    const own = written.map(withoutMethod)
    const visitors = union(
      evidence
        .subjects("requests")
        .flatMap((path) =>
          own.some((it) => !it.includes("/api/") && matchesRoute(it, path)) ? evidence.used("requests", path) : []
        )
    )
    const touching = live.filter(({ impact: { path, reaching } }, index) => {
      if (
        isNamed(path) ||
        routes[index]?.some((pattern) => own.some((it) => matchesRoute(pattern, it) || matchesRoute(it, pattern)))
      )
        return true
      // Page code belongs to a route when only that route's visitors run it.
      return (
        evidence.knows("browser", path) && reaching !== 0n && (reaching & ~visitors) === 0n && visitors !== evidence.all
      )
    })
    if (touching.length === 0) return []
    const claimers = [...tests.values()].flatMap(({ test }) => (test.tags.includes(`rule:${id}`) ? test : []))
    const claiming = rowsFor(claimers.map((it) => it.id))
    const current = rowsFor(tests.keys())
    const gap = touching.find(
      ({ impact }) => !(impact.reaching & claiming) && !claimers.some((it) => impact.specs.has(it.file))
    )
    if (!gap) return { id, statement, status: "covered", detail: "a test that claims it reaches the change" }
    if (claimers.length > 0)
      return { id, statement, status: "partial", detail: `no test that claims it reaches ${gap.impact.path}` }
    return touching.some(({ impact }) => impact.reaching & current)
      ? { id, statement, status: "partial", detail: `tests reach the change, and none is tagged @rule:${id}` }
      : {
          id,
          statement,
          status: "uncovered",
          detail: `no test reaches ${gap.impact.path}, and none is tagged @rule:${id}`
        }
  }
  return settings.rules.flatMap(judge)
}
