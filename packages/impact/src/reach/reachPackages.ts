import { posix } from "node:path"
import { escape as literal } from "effect/RegExp"
import { changedKeys } from "../data/changedKeys.ts"
import { isScript } from "../fileKinds.ts"
import { packageTarget } from "../graph/targets.ts"
import { union } from "../map/Rows.ts"
import { dataFiles, lockfiles, manifests } from "../outline/analysers.ts"
import { changedDependencies } from "../packages/changedDependencies.ts"
import { changedManifest } from "../packages/changedManifest.ts"
import { isLockfile } from "../packages/isLockfile.ts"
import { packageRole } from "../packages/packageRole.ts"
import { versionVariable } from "../source/ModuleOutline.ts"
import { findLostPackage } from "./brokenImports.ts"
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
  const needing = comesOrGoes && findLostPackage(project, name)
  if (needing) return impact.selectAll("global", `${needing} still imports ${name}, which can break the build`)
  if (role === "global") return impact.selectAll("global", `${name} builds or runs the whole app`)
  // A bundler's config may import a test runner or linter, to set it up.
  if (role === "inert" && importers.every((edge) => project.roleOf(edge.from) === "build")) return
  impact.inert = undefined
  // A package that only passes on the exports of others leaves no code of its own in a bundle.
  const isFacade = !evidence.knows("packages", name) && !comesOrGoes && importers.length > 0
  const loaded = union((isFacade ? changed : [name]).map((it) => evidence.used("packages", it)))
  impact.find(loaded, "package", `loaded ${name}`)
  reachTests(project, target, impact)
  // A bundler may have folded all of a small package into its importers.
  const spread = new Spread(project, impact, "package", name)
  await spread.export(target, wholeModule, "value")
  const sheet = importers.find((edge) => !isScript(edge.from))
  if (sheet) impact.selectAll("global", `${sheet.from} imports ${name}`)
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

/** Code can read a package.json like any other data, most often for its version. */
const reachManifestReaders = async (project: Project, change: Change, impact: Impact) => {
  const edges = project.graph.importersOf(change.path)
  const sides = edges.length > 0 ? await readSides(project.outlines, dataFiles, change, impact) : undefined
  const isImported = edges.some((edge) => edge.kind !== "mention")
  for (const { key, isReordered } of changedKeys(sides?.before, sides?.after))
    if (!isReordered && (isImported || !/^(\w*[dD]ependencies|scripts)\./.test(key)))
      await new Spread(project, impact, "data", `the key ${key}`).export(change.path, key, "value")
}

/** Whether a lockfile holds a dependency's range. It then says what is installed, and its own changes tell the rest. */
const isLocked = async ({ outlines }: Project, folder: string, name: string, range: string) => {
  const entry = new RegExp(`[\\s"']${literal(name)}["']?(@(npm:)?|:\\s+(specifier: )?)["']?${literal(range)}["',:\\s]`)
  for (const lockfile of [...outlines.snapshot.files.keys()].filter(isLockfile)) {
    const importer = posix.relative(posix.dirname(lockfile), folder)
    const { outline } = importer.startsWith("..") ? {} : await outlines.of(lockfiles, lockfile)
    if (
      outline &&
      (importer === "" || outline.importers?.[importer]) &&
      entry.test((await outlines.text(lockfile)) ?? "")
    )
      return true
  }
  return false
}

/** A change to a package.json. */
export const reachManifest = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const sides = await readSides(project.outlines, manifests, change, impact)
  if (!sides) return
  const { before, after } = sides
  if (!before || !after) return impact.selectAll("global", "it defines a package")
  const { dependencies, scripts, fields } = changedManifest(before, after)
  const isChore = await project.chores()
  // A new script runs only if another one calls it, or npm does for its name.
  const isCalled = (name: string) =>
    Object.entries(after.scripts).some(([caller, it]) => !isChore(caller) && it.calls.includes(name))
  const script = scripts.find(
    (name) => isCalled(name) || (!isChore(name) && (name in before.scripts || /install|prepare/.test(name)))
  )
  if (script) return impact.selectAll("global", `the script "${script}" may build or start the app`)
  const usesVersion =
    project.graph.importersOf(versionVariable).length > 0 ||
    (await project.outlines.text(change.path))?.includes(versionVariable)
  // Corepack adds "packageManager" to name the one that is already in use.
  const matters = (name: string) =>
    name === "version" ? usesVersion : name !== "packageManager" || (name in before.fields && name in after.fields)
  const field = fields.find(matters)
  if (field) return impact.selectAll("global", `"${field}" can affect the whole build`)
  impact.inert = "nothing that the app or the tests use changed"
  await reachManifestReaders(project, change, impact)
  for (const name of dependencies) {
    const [earlier, range] = [before.dependencies[name], after.dependencies[name]]
    const comesOrGoes = earlier === undefined || range === undefined
    if (comesOrGoes || !(await isLocked(project, posix.dirname(change.path), name, range)))
      await reachPackage(project, { name, changed: [], comesOrGoes }, impact)
  }
}
