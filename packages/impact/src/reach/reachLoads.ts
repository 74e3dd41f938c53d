import { isBuiltin } from "node:module"
import { closure } from "@vera/core/plain"
import { isComponent, isScript } from "../fileKinds.ts"
import { isFileTarget, packageOf } from "../graph/targets.ts"
import type { Rows } from "../map/Rows.ts"
import { modules } from "../outline/analysers.ts"
import type { ModuleDiff } from "../source/changedUnits.ts"
import { type Import, isType, type ModuleOutline, rootOf, type Unit } from "../source/ModuleOutline.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { fetched } from "./reachFile.ts"
import type { Sides } from "./Sides.ts"
import { Spread } from "./Spread.ts"

const isTag = (specifier: string) => specifier.startsWith("<")

/** The files and packages that load with `targets`. A plugin may import a component for its tag. */
const loadedWith = ({ graph }: Project, targets: ReadonlyArray<string>) =>
  closure(targets, (file) =>
    graph
      .factsOf(file)
      ?.edges.flatMap(([specifier, kind, ...it]) =>
        kind === "static" ? it : isTag(specifier) ? graph.componentsFor(specifier) : []
      )
  )

/** The files and packages that do something when `targets` load. */
const effectsBehind = (project: Project, targets: ReadonlyArray<string>) =>
  [...loadedWith(project, targets)].filter((it) => !isFileTarget(it) || project.graph.factsOf(it)?.hasEffect)

/**
 * Whether an import of `targets` is part of a cycle in which some module uses another as it loads. With or without
 * the import, that one may not have run yet.
 */
const isInFragileCycle = async (project: Project, path: string, targets: ReadonlyArray<string>) => {
  const { graph, outlines } = project
  const below = loadedWith(project, targets)
  if (!below.has(path)) return false
  const cycle = closure([path], (it) => graph.loadersOf(it).filter((from) => below.has(from)))
  for (const file of cycle) {
    const { imports = [], units = [] } = (await outlines.of(modules, file)).outline ?? {}
    const isOfCycle = ({ specifier }: Import) => graph.targetsOf(file, specifier)?.some((it) => cycle.has(it))
    const names = new Set(imports.filter(isOfCycle).map((it) => it.local))
    const isEager = (unit: Unit) =>
      unit.kind === "statement" && !isType(unit) && (unit.hasEffect || unit.reads.some((it) => names.has(rootOf(it))))
    if (units.some(isEager)) return true
  }
  return false
}

/** Whether each entry point that leads to a file loads these modules anyway. Styles count by their order, too. */
const staysLoaded = (project: Project, path: string, files: ReadonlyArray<string>) => {
  const loadersOf = (file: string) =>
    project.graph.loadersOf(file).filter((it) => isScript(it) && project.roleOf(it) === "app")
  const entries = [...closure([path], loadersOf)].filter((it) => project.routeOf(it) || loadersOf(it).length === 0)
  const keepsAll = (entry: string) => {
    const loaded = loadedWith(project, [entry])
    return files.every((it) => loaded.has(it))
  }
  return entries.length > 0 && files.every((it) => isScript(it) && !isComponent(it)) && entries.every(keepsAll)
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

  // A browser has none of Node's modules. Without a bundler it finds no package, and a file only by its full name.
  const mayNotLoad = (specifier: string) =>
    (isBuiltin(specifier) && evidence.knows("browser", path)) ||
    (/\.m?js$/.test(path) &&
      sides.after?.format === "module" &&
      !/^[./].*\.m?js$/.test(specifier) &&
      (fetched(project, path) !== 0n || (specifier.startsWith(".") && evidence.knows("server", path))))

  const tags = [...diff.rebound, ...diff.unbound].map((it) => it.specifier).filter(isTag)
  for (const specifier of [...diff.loads, ...tags]) {
    const isAdded = sides.after?.imports.some(
      (it) => it.specifier === specifier && (it.kind === "static" || isTag(specifier))
    )
    const targets = isTag(specifier)
      ? graph.componentsFor(specifier)
      : isAdded
        ? (graph.targetsOf(path, specifier) ?? [])
        : (await graph.resolver())(path, { specifier, kind: "static" })
    const effects = effectsBehind(project, targets)
    // Tests that had all of it loaded gain nothing new. A library that is no longer imported by name takes nothing away.
    const unaffected = isAdded
      ? effects.reduce((rows, it) => rows & loaded(it), evidence.all)
      : effects.some(isFileTarget) && !staysLoaded(project, path, effects.filter(isFileTarget))
        ? 0n
        : evidence.all
    const affectsAll =
      isBare(sides, specifier) ||
      (isAdded && mayNotLoad(specifier)) ||
      (!isTag(specifier) && (await isInFragileCycle(project, path, targets)))
    const within = affectsAll ? evidence.all : evidence.all & ~unaffected
    await new Spread(project, impact, "code", `the import of "${specifier}"`, within).load(path)
  }
  if (diff.hasReorderedEffects || reordersEffects(project, path, sides, diff))
    await new Spread(project, impact, "code", "the order of its statements").load(path)
}
