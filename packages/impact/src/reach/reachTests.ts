import { type TestCase, testName } from "@vera/core"
import { closure } from "@vera/core/plain"
import { digest } from "../digest.ts"
import type { UnitChange } from "../source/changedUnits.ts"
import type { ModuleOutline, Unit } from "../source/ModuleOutline.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"

/** Selects the tests that import a file or package, directly or not. Their process is not recorded, so this goes by file. */
export const reachTests = (project: Project, target: string, impact: Impact, isUrl = false): void => {
  // A spec that names a file which the app serves gives its URL.
  const importers = (file: string) =>
    isUrl && file === target
      ? project.graph.importersOf(file).flatMap((it) => (it.kind === "mention" ? [] : it.from))
      : project.graph.loadersOf(file)
  const loadersOf = (file: string) => importers(file).filter((it) => project.testSide().has(it))
  for (const file of closure([target], loadersOf)) {
    if (project.specs.has(file)) impact.specs.set(file, undefined)
    else if (project.isSuiteFile(file))
      impact.selectAll("global", file === target ? "every test depends on it" : `${file} imports it`)
  }
}

/** The tests of a spec whose body is, or holds, a unit. They go by title, as old Playwrights misreport lines. */
export const testsAround = (
  project: Project,
  path: string,
  { units }: Pick<ModuleOutline, "units">,
  unit: Unit | undefined
): Array<TestCase> => {
  if (unit?.kind !== "function") return []
  const isItsTest = (test: TestCase) => test.file === path && digest(testName(test)) === unit.testTitle
  const tests = unit.testTitle ? project.suites.flatMap((suite) => suite.tests.filter(isItsTest)) : []
  return tests.length > 0 ? tests : testsAround(project, path, { units }, units[unit.parent])
}

/** The ids of the tests whose bodies hold all the edits to a spec; undefined if any edit lies outside one. */
export const editedTests = (
  project: Project,
  path: string,
  outline: ModuleOutline,
  changes: ReadonlyArray<UnitChange>
) => {
  // A function that is gone changed the one around it, which is among the rest.
  const edits = changes.filter((it) => it.after ?? it.before?.kind === "statement")
  const holders = edits.map((it) => testsAround(project, path, outline, it.after))
  return holders.every((tests) => tests.length > 0) ? new Set(holders.flat().map((test) => test.id)) : undefined
}
