import { posix } from "node:path"
import { isChore } from "../fileKinds.ts"
import { packageTarget } from "../graph/targets.ts"
import { union } from "../map/Rows.ts"
import { lockfiles, manifests } from "../outline/analysers.ts"
import { changedDependencies } from "../packages/changedDependencies.ts"
import { changedManifest } from "../packages/changedManifest.ts"
import { packageRole } from "../packages/packageRole.ts"
import type { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { reachTests } from "./reachTests.ts"
import { type Change, readSides } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

interface PackageChange {
  readonly name: string
  /** The packages that differ among those that it brings in. */
  readonly changed: ReadonlyArray<string>
  readonly comesOrGoes: boolean
}

const reachPackage = async (project: Project, { name, changed, comesOrGoes }: PackageChange, impact: Impact) => {
  const { evidence, graph } = project
  const target = packageTarget(name)
  const importers = graph
    .importersOf(target)
    .filter((edge) => edge.kind !== "type" && project.roleOf(edge.from) !== "unused")
  const role = packageRole(name)
  if (role === "global") return impact.selectAll("global", `${name} builds or runs the whole app`)
  if (role === "inert" && importers.length === 0) return
  impact.inert = undefined
  const loaded = union([name, ...changed].map((it) => evidence.used("packages", it)))
  impact.find(loaded, "package", `loaded ${name}`)
  reachTests(project, target, impact)
  // A bundler may have folded all of a small package into its importers.
  const spread = new Spread(project, impact, "package", name)
  await spread.export(target, wholeModule, "value")
  for (const { from } of importers)
    if (!from.match(/\.(vue|svelte|[cm]?[jt]sx?)$/)) impact.selectAll("global", `${from} imports ${name}`)
  if (importers.length > 0) impact.find(evidence.blind("browser"), "blind", "its browser code was not all recorded")
  else if (!comesOrGoes && !loaded)
    impact.selectAll("blind", `no code imports ${name}, so a tool or a setting may load it`)
  if (!loaded && !impact.reaching) impact.unreached.push({ name })
}

/** A change to a lockfile. */
export const reachLockfile = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const sides = await readSides(project.outlines, lockfiles, change, impact)
  if (!sides) return
  const folder = posix.dirname(change.path)
  const declared = new Map(
    Array.from(project.manifests, ([at, { dependencies }]) => [
      posix.relative(folder, at || "."),
      new Map(Object.entries(dependencies))
    ])
  )
  const changes = sides.isOpaque || change.isWhole ? "all" : changedDependencies(sides.before, sides.after, declared)
  if (changes === "all") return impact.selectAll("global", "the change cannot be traced to single dependencies")
  impact.inert =
    changes.length > 0 ? "only linters, type packages and unit-test tools changed" : "it locks the same packages"
  for (const { importer, name, changed, isAdded } of changes)
    await reachPackage(project, { name, changed, comesOrGoes: isAdded || !declared.get(importer)?.has(name) }, impact)
}

/** A change to a package.json. */
export const reachManifest = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const sides = await readSides(project.outlines, manifests, change, impact)
  if (!sides) return
  const { before, after } = sides
  if (!before || !after) return impact.selectAll("global", "it defines a package")
  const { dependencies, scripts, fields } = changedManifest(before, after)
  // A new script runs only if another one calls it, or npm does for its name.
  const isCalled = (name: string) =>
    Object.entries(after.scripts).some(([caller, it]) => !isChore(caller) && it.calls.includes(name))
  const script = scripts.find(
    (name) => isCalled(name) || (!isChore(name) && (name in before.scripts || /install|prepare/.test(name)))
  )
  if (script) return impact.selectAll("global", `the script "${script}" may build or start the app`)
  if (fields[0]) return impact.selectAll("global", `"${fields[0]}" can affect the whole build`)
  impact.inert = "nothing that the app or the tests use changed"
  for (const name of dependencies)
    await reachPackage(
      project,
      { name, changed: [], comesOrGoes: !(name in before.dependencies && name in after.dependencies) },
      impact
    )
}
