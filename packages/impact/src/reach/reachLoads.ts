import { closure } from "@vera/core/plain"
import { isFileTarget, packageOf } from "../graph/targets.ts"
import type { Rows } from "../map/Rows.ts"
import type { ModuleDiff } from "../source/changedUnits.ts"
import type { ModuleOutline } from "../source/ModuleOutline.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { fetched } from "./reachFile.ts"
import type { Sides } from "./Sides.ts"
import { Spread } from "./Spread.ts"

/** The files and packages that do something when `targets` load. */
const effectsBehind = ({ graph }: Project, targets: ReadonlyArray<string>) => {
  const loadedWith = (file: string) =>
    graph.factsOf(file)?.edges.flatMap(([, kind, ...it]) => (kind === "static" ? it : [])) ?? []
  return [...closure(targets, loadedWith)].filter((it) => !isFileTarget(it) || graph.factsOf(it)?.hasEffect)
}

const isBare = ({ before, after }: Sides<ModuleOutline>, specifier: string) =>
  [before, after].some((side) => side?.imports.some((it) => it.specifier === specifier && it.local === ""))

/** Whether imports that act have changed places: one that binds nothing, or two modules with effects. */
export const reordersEffects = (
  project: Project,
  path: string,
  sides: Sides<ModuleOutline>,
  { reordered }: ModuleDiff
): boolean =>
  reordered.some((specifier) => isBare(sides, specifier)) ||
  reordered.filter((it) => effectsBehind(project, project.graph.targetsOf(path, it) ?? []).some(isFileTarget)).length >
    1

/** Loading a module that was not loaded before, no longer loading one, or loading two in another order. */
export const reachLoads = async (
  project: Project,
  path: string,
  sides: Sides<ModuleOutline>,
  diff: ModuleDiff,
  impact: Impact
) => {
  const { evidence, graph } = project
  const loaded = (target: string): Rows =>
    isFileTarget(target)
      ? evidence.used("browser", target) | evidence.used("server", target)
      : evidence.used("packages", packageOf(target))

  // Without a bundler, an ES module finds a file only by its full name, and a browser finds no package.
  const mayNotLoad = (specifier: string) =>
    /\.m?js$/.test(path) &&
    sides.after?.format === "module" &&
    !/^[./].*\.m?js$/.test(specifier) &&
    (fetched(project, path) !== 0n || (specifier.startsWith(".") && evidence.knows("server", path)))

  for (const specifier of diff.loads) {
    const isAdded = sides.after?.imports.some((it) => it.specifier === specifier && it.kind === "static")
    const effects = effectsBehind(
      project,
      isAdded ? (graph.targetsOf(path, specifier) ?? []) : (await graph.resolver())(path, { specifier, kind: "static" })
    )
    // Tests that had all of it loaded gain nothing new. A library that is no longer imported by name takes nothing away.
    const unaffected = isAdded
      ? effects.reduce((rows, it) => rows & loaded(it), evidence.all)
      : effects.some(isFileTarget)
        ? 0n
        : evidence.all
    await new Spread(
      project,
      impact,
      "code",
      `the import of "${specifier}"`,
      isBare(sides, specifier) || (isAdded && mayNotLoad(specifier)) ? evidence.all : evidence.all & ~unaffected
    ).load(path)
  }
  if (diff.hasReorderedEffects || reordersEffects(project, path, sides, diff))
    await new Spread(project, impact, "code", "the order of its statements").load(path)
}
