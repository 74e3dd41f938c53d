import type { ModuleDiff } from "../source/changedUnits.ts"
import {
  isPlatformName,
  isType,
  jsxFactories,
  type ModuleOutline,
  starExport,
  type Unit
} from "../source/ModuleOutline.ts"
import type { Impact } from "./Impact.ts"
import { Module } from "./Module.ts"
import type { Project } from "./Project.ts"
import { reachLoads } from "./reachLoads.ts"
import type { Change, Sides } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

/** What a plain script declares at its top level replaces the window's own member of that name. */
const isWindowName = (name: string) =>
  name in globalThis ||
  /^(open|close|print|stop|focus|blur|alert|confirm|prompt|scroll|find|name|status|top|parent|self|length|event|origin|location|history|screen|on[a-z]+)$/.test(
    name
  )

/** Types reach behaviour only through code that is compiled from them. */
export const reachTypes = async (project: Project, module: Module, diff: ModuleDiff, impact: Impact) => {
  if (project.graph.filesThat("compilesTypes").length === 0) return
  const names = diff.units.flatMap(({ before, after }) => {
    const unit = after ?? before
    return unit?.kind === "statement" && isType(unit) ? unit.declares : []
  })
  for (const name of [...names, ...diff.rebound.flatMap((it) => (it.kind === "type" ? it.local : []))])
    await new Spread(project, impact, "value", `the type ${name}`).binding(module, name, "type")
}

/** Follows each changed function, statement, import and export of a module. */
export const reachUnits = async (
  project: Project,
  change: Change,
  sides: Sides<ModuleOutline>,
  diff: ModuleDiff,
  impact: Impact
) => {
  const { path } = change
  const [before, after] = [sides.before, sides.after].map((outline) => outline && new Module(path, outline))
  const current = after ?? before
  if (!current) return
  const unreached = new Set<Unit>()
  const visited = new Set<string>()
  const spread = (kind: "code" | "value", cause: string) => new Spread(project, impact, kind, cause, undefined, visited)
  // Functions go first, so that a test's reason names the function that it ran.
  const units = diff.units.toSorted(
    (a, b) => Number((b.after ?? b.before)?.kind === "function") - Number((a.after ?? a.before)?.kind === "function")
  )
  for (const { before: old, after: now } of units) {
    const [module, unit] = now ? [after, now] : [before, old]
    if (!module || !unit || isType(unit)) continue
    if (unit.kind === "function") {
      const follower = spread("code", unit.name)
      const selected = impact.selected
      await follower.unit(module, unit, "value", true)
      // The footprints know a component as it was.
      if (before && old?.kind === "function" && old.component === "bare")
        await follower.unit(before, old, "value", true)
      if (now && !follower.ran(path, unit.name) && impact.selected === selected) unreached.add(unit)
    } else if (!change.isWhole || unit.binds !== "function") {
      const follower = spread("value", unit.name)
      const earlier = old?.kind === "statement" ? old : undefined
      const mayNowThrow =
        !change.isWhole &&
        unit.dereferences.some((name) => !earlier?.dereferences.includes(name) && !module.isDefined(name))
      const hidesGlobal =
        !old && !change.isWhole && current.outline.format === "script" && unit.declares.some(isWindowName)
      if (earlier?.hasEffect || mayNowThrow || hidesGlobal) await follower.load(path)
      await follower.unit(module, unit, "value")
      if (!now && after) for (const name of unit.declares) await follower.binding(after, name, "risk")
    }
  }
  if (change.isWhole) return
  for (const { local, kind } of [...diff.rebound, ...diff.unbound]) {
    if (kind !== "static" || local === "") continue
    if (local === starExport) await spread("value", "its exports").export(path, wholeModule, "risk")
    else await spread("value", `the import of ${local.replace(/^@.*/, "a module")}`).binding(current, local, "risk")
  }
  // Only the old outline shows who reads a name such as `crypto` or `React`.
  for (const { local, kind } of diff.unbound)
    if (before && kind === "static" && (isPlatformName(local) || jsxFactories.includes(local)))
      await new Spread(project, impact, "value", `the import of ${local}`).binding(before, local, "risk")
  for (const name of diff.exports) await spread("value", `the export ${name}`).export(path, name, "risk")
  if (
    before &&
    after &&
    (before.outline.format === "module") !== (after.outline.format === "module") &&
    /\.[cm]?js$/.test(path)
  )
    await spread("code", "being an ES module").load(path)
  await reachLoads(project, path, sides, diff, impact)

  // A new function in one that tests ran is reached as far as Vera can tell.
  const isNew = new Set(diff.units.flatMap((it) => (it.before ? [] : (it.after ?? []))))
  for (const unit of unreached) {
    const parent = unit.kind === "function" ? after?.parentOf(unit) : undefined
    if (!(parent && unreached.has(parent)) && !(isNew.has(unit) && impact.reaching))
      impact.unreached.push({ name: unit.name, line: unit.line })
  }
  if (!impact.selected && impact.unreached.length === 0)
    impact.unreached.push(
      ...diff.units.flatMap(({ after: it }) =>
        it?.kind === "statement" && !isType(it) ? { name: it.name, line: it.line } : []
      )
    )
}
