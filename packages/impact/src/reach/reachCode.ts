import { isComponent } from "../fileKinds.ts"
import { rivalsOf } from "../graph/targets.ts"
import { modules } from "../outline/analysers.ts"
import { changedUnits, changesBehaviour, type ModuleDiff } from "../source/changedUnits.ts"
import type { ModuleOutline } from "../source/ModuleOutline.ts"
import { findBrokenImport } from "./brokenImports.ts"
import type { Impact } from "./Impact.ts"
import { Module } from "./Module.ts"
import type { Project } from "./Project.ts"
import { reordersEffects } from "./reachLoads.ts"
import { reachStray } from "./reachStray.ts"
import { reachStyles } from "./reachStyles.ts"
import { editedTests, reachTests } from "./reachTests.ts"
import { reachTypes, reachUnits } from "./reachUnits.ts"
import { type Change, readSides, type Sides } from "./Sides.ts"
import { Spread } from "./Spread.ts"

/** What a file's mere presence does, whatever its code means. */
const reachRivals = async (project: Project, { path, before, after }: Change, impact: Impact) => {
  for (const rival of before && after ? [] : rivalsOf(path, project.outlines.snapshot.files))
    await new Spread(project, impact, "code", `which of ${path} and ${rival} an import means`).whole(rival)
}

const findBuildBreak = async (
  project: Project,
  change: Change,
  { before, after }: Sides<ModuleOutline>,
  diff: ModuleDiff
) => {
  if (!after || change.isWhole) return undefined
  if (after.unclosed && after.unclosed !== before?.unclosed) return "its template has a tag without a partner"
  return findBrokenImport(project, change.path, diff)
}

/** The tests whose bodies hold all of an edit to a spec, if it is that simple. */
const testsEditedIn = (project: Project, path: string, { before, after }: Sides<ModuleOutline>, diff: ModuleDiff) => {
  const keepsImports = diff.rebound.length + diff.unbound.length + diff.reordered.length === 0
  return before && after && keepsImports && project.isOrphan(path)
    ? editedTests(project, path, after, diff.units)
    : undefined
}

/** A change to a script or component. */
export const reachCode = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const { evidence } = project
  const { path } = change
  const sides = await readSides(project.outlines, modules, change, impact)
  if (!sides) return
  const diff = changedUnits(sides.before, sides.after)
  const outline = sides.after ?? sides.before
  if (isComponent(path)) await reachStyles(project, change, impact)
  await reachRivals(project, change, impact)
  if (outline) await reachTypes(project, new Module(path, outline), diff, impact)

  const isDeclarations = /\.d\.[cm]?ts$/.test(path)
  const broken = !isDeclarations && (await findBuildBreak(project, change, sides, diff))
  if (broken) return impact.selectAll("global", `${broken}, which can break the build`)
  const matters =
    sides.isOpaque || changesBehaviour(diff, sides.before, sides.after) || reordersEffects(project, path, sides, diff)
  if (isDeclarations || !matters) {
    // A component is inert only if its styles are too.
    if (!isComponent(path) || impact.inert) impact.inert = "only comments, formatting or types changed"
    return
  }
  impact.inert = undefined

  const role = project.roleOf(path)
  const edited = role === "spec" ? testsEditedIn(project, path, sides, diff) : undefined
  if (edited?.size) return void impact.specs.set(path, edited)
  reachTests(project, path, impact)
  impact.find(evidence.used("reads", path), "file", "read the file")
  if (role === "build") return impact.selectAll("global", "the build runs it")
  if (role === "spec" || role === "suite" || (role === "stray" && !(await reachStray(project, change, impact)))) return

  if (sides.isOpaque) await new Spread(project, impact, "code", "code that Vera cannot parse").whole(path)
  else await reachUnits(project, change, sides, diff, impact)
  if (role !== "support") impact.find(evidence.blind("browser"), "blind", "its browser code was not all recorded")
  else if (impact.specs.size > 0) impact.unreached.length = 0
}
