import { isComponent } from "../fileKinds.ts"
import { rivalsOf } from "../graph/targets.ts"
import { modules } from "../outline/analysers.ts"
import { changedUnits, changesBehaviour, type ModuleDiff } from "../source/changedUnits.ts"
import { type ModuleOutline, starExport, type Unit } from "../source/ModuleOutline.ts"
import { findBrokenImport } from "./brokenImports.ts"
import type { Impact } from "./Impact.ts"
import { Module } from "./Module.ts"
import type { Project } from "./Project.ts"
import { reachLoads, reordersEffects } from "./reachLoads.ts"
import { reachStray } from "./reachStray.ts"
import { reachStyles } from "./reachStyles.ts"
import { editedTests, reachTests } from "./reachTests.ts"
import { type Change, readSides, type Sides } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

const isType = (unit: Unit) => unit.kind === "statement" && unit.binds === "type"

/** Types reach behaviour only through code that is compiled from them. */
const reachTypes = async (project: Project, module: Module, diff: ModuleDiff, impact: Impact) => {
  if (project.graph.filesThat("compilesTypes").length === 0) return
  const names = diff.units.flatMap(({ before, after }) => {
    const unit = after ?? before
    return unit?.kind === "statement" && isType(unit) ? unit.declares : []
  })
  for (const name of [...names, ...diff.rebound.flatMap((it) => (it.kind === "type" ? it.local : []))])
    await new Spread(project, impact, "value", `the type ${name}`).binding(module, name, "type")
}

const reachUnits = async (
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
      if (earlier?.hasEffect || mayNowThrow) await follower.load(path)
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
  for (const name of diff.exports) await spread("value", `the export ${name}`).export(path, name, "risk")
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

/** A change to a script or component. */
export const reachCode = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const { path } = change
  const role = project.roleOf(path)
  const sides = await readSides(project.outlines, modules, change, impact)
  if (!sides) return
  const diff = changedUnits(sides.before, sides.after)
  if (isComponent(path)) await reachStyles(project, change, impact)
  // Imported as text, even its comments count.
  if (project.graph.importersOf(path).some((edge) => /[?&]raw\b|raw-loader/.test(edge.specifier)))
    await new Spread(project, impact, "file", "its text").export(path, wholeModule, "value")
  const outline = sides.after ?? sides.before
  if (outline) await reachTypes(project, new Module(path, outline), diff, impact)

  const comesOrGoes = !change.before || !change.after
  for (const rival of comesOrGoes ? rivalsOf(path, project.outlines.snapshot.files) : []) {
    const spread = new Spread(project, impact, "code", `which of ${path} and ${rival} an import means`)
    await spread.load(rival)
    await spread.export(rival, wholeModule, "risk")
  }
  const isDeclarations = /\.d\.[cm]?ts$/.test(path)
  const isBadMarkup = sides.after?.unclosed && sides.after.unclosed !== sides.before?.unclosed
  const broken = isBadMarkup
    ? "its template has a tag without a partner"
    : sides.after && (await findBrokenImport(project, path, diff))
  if (broken && !change.isWhole && !isDeclarations)
    return impact.selectAll("global", `${broken}, which can break the build`)
  const matters =
    sides.isOpaque || changesBehaviour(diff, sides.before, sides.after) || reordersEffects(project, path, sides, diff)
  if (isDeclarations || !matters) {
    if (!isComponent(path) || impact.inert) impact.inert = "only comments, formatting or types changed"
    return
  }
  impact.inert = undefined

  const isInsideTests =
    role === "spec" &&
    sides.after &&
    !comesOrGoes &&
    !change.isWhole &&
    diff.rebound.length + diff.unbound.length + diff.reordered.length === 0
  const edited =
    isInsideTests && sides.after && !sides.isOpaque && project.isOrphan(path)
      ? editedTests(project, path, sides.after, diff.units)
      : undefined
  if (edited?.size) return void impact.specs.set(path, edited)
  reachTests(project, path, impact)
  impact.find(project.evidence.used("reads", path), "file", "read the file")
  if (role === "build") return impact.selectAll("global", "the build runs it")
  if (role === "spec" || role === "suite") return
  if (role === "stray" && !(await reachStray(project, change, impact))) return

  if (sides.isOpaque) {
    const spread = new Spread(project, impact, "code", "code that Vera cannot parse")
    await spread.load(path)
    await spread.export(path, wholeModule, "risk")
  } else await reachUnits(project, change, sides, diff, impact)
  if (role !== "support")
    impact.find(project.evidence.blind("browser"), "blind", "its browser code was not all recorded")
  else if (impact.specs.size > 0) impact.unreached.length = 0
}
