import { isScript } from "../fileKinds.ts"
import { closure } from "../graph/ImportGraph.ts"
import { isFileTarget, packageOf } from "../graph/targets.ts"
import type { Rows } from "../map/Rows.ts"
import { modules } from "../outline/analysers.ts"
import type { ModuleDiff } from "../source/changedUnits.ts"
import type { ModuleOutline } from "../source/ModuleOutline.ts"
import { starExport } from "../source/ModuleOutline.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import type { Sides } from "./Sides.ts"
import { Spread } from "./Spread.ts"

const lacks = (outline: ModuleOutline | undefined, name: string) =>
  outline?.format === "module" &&
  name !== "*" &&
  !Object.hasOwn(outline.exports, name) &&
  !Object.hasOwn(outline.exports, "*") &&
  !outline.imports.some((it) => it.local === starExport)

/** An import that no longer leads anywhere fails a whole build, whichever tests would have loaded it. */
export const findBrokenImport = async (
  project: Project,
  path: string,
  { before, after }: Sides<ModuleOutline>,
  diff: ModuleDiff
): Promise<string | undefined> => {
  const { graph, outlines } = project
  const isBuilt = (file: string) => project.roleOf(file) === "app"
  const dangling = after ? undefined : graph.danglingTo(path).find((edge) => isBuilt(edge.from))
  if (dangling) return `${dangling.from} still imports it`
  for (const { specifier, kind, imported } of isBuilt(path) ? diff.rebound : []) {
    if (kind !== "static" && kind !== "lazy") continue
    const targets = graph.targetsOf(path, specifier) ?? []
    if (targets.length === 0 && /^(\.|@\/)/.test(specifier)) return `it imports "${specifier}", which does not exist`
    const [target] = targets
    if (
      targets.length === 1 &&
      target &&
      isScript(target) &&
      lacks((await outlines.of(modules, target)).outline, imported)
    )
      return `it imports ${imported}, which ${target} does not export`
  }
  const removed = diff.exports.filter((name) => before && !lacks(before, name) && lacks(after, name))
  for (const { from, specifier } of removed.length > 0 ? graph.importersOf(path) : []) {
    if (!isBuilt(from) || graph.targetsOf(from, specifier)?.length !== 1) continue
    const { imports = [] } = (await outlines.of(modules, from)).outline ?? {}
    const stale = imports.find(
      (it) => it.specifier === specifier && it.kind === "static" && removed.includes(it.imported)
    )
    if (stale) return `${from} still imports ${stale.imported} from it`
  }
  return undefined
}

/** The files and packages that do something when `targets` load. */
const effectsBehind = ({ graph }: Project, targets: ReadonlyArray<string>) => {
  const loadedWith = (file: string) =>
    graph.factsOf(file)?.edges.flatMap(([, kind, ...it]) => (kind === "static" ? it : [])) ?? []
  return [...closure(targets, loadedWith)].filter((it) => !isFileTarget(it) || graph.factsOf(it)?.hasEffect)
}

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
  const isBare = (specifier: string) =>
    [sides.before, sides.after].some((side) =>
      side?.imports.some((it) => it.specifier === specifier && it.local === "")
    )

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
      isBare(specifier) ? evidence.all : evidence.all & ~unaffected
    ).load(path)
  }
  const acts = (specifier: string) =>
    isBare(specifier) || effectsBehind(project, graph.targetsOf(path, specifier) ?? []).some(isFileTarget)
  if (diff.hasReorderedEffects || diff.reordered.some(acts))
    await new Spread(project, impact, "code", "the order of its statements").load(path)
}
