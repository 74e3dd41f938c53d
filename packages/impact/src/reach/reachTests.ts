import { closure } from "../graph/ImportGraph.ts"
import type { UnitChange } from "../source/changedUnits.ts"
import type { ModuleOutline, Unit } from "../source/ModuleOutline.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"

/** Selects the tests that import a file or package, directly or not. Their process is not recorded, so this goes by file. */
export const reachTests = (project: Project, target: string, impact: Impact): void => {
  for (const file of closure([target], (it) => project.graph.loadersOf(it))) {
    if (project.specs.has(file)) impact.specs.set(file, undefined)
    else if (project.isSuiteFile(file))
      impact.selectAll("global", file === target ? "every test depends on it" : `${file} imports it`)
  }
}

/** The lines of the tests whose bodies hold all the edits to a spec; undefined if any edit lies outside one. */
export const editedTests = (
  project: Project,
  path: string,
  outline: ModuleOutline,
  changes: ReadonlyArray<UnitChange>
) => {
  const declared = new Set(
    project.suites.flatMap((suite) => suite.tests.flatMap((it) => (it.file === path ? it.line : [])))
  )
  const lineOf = (unit: Unit | undefined): number | undefined => {
    if (unit?.kind !== "function") return undefined
    return unit.callLine && declared.has(unit.callLine) ? unit.callLine : lineOf(outline.units[unit.parent])
  }
  // A function that is gone changed the one around it, which is among the rest.
  const lines = changes.filter((it) => it.after ?? it.before?.kind === "statement").map((it) => lineOf(it.after))
  return lines.every((line) => line !== undefined) ? new Set(lines) : undefined
}
