import { changedKeys } from "../data/changedKeys.ts"
import { localeOf } from "../data/localeOf.ts"
import { digest } from "../digest.ts"
import { isScript } from "../fileKinds.ts"
import { union } from "../map/Rows.ts"
import { dataFiles } from "../outline/analysers.ts"
import { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { fetched, isServed, reachFile, reachReaders, reachUnseenReaders } from "./reachFile.ts"
import { reachTests } from "./reachTests.ts"
import { type Change, readSides } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

/** The strings by which code may ask for a key: itself, its singular, a group around it, or the rest within a group. */
const spellings = (key: string): Array<string> => {
  const parts = key.replace(/_(zero|one|two|few|many|other|plural)$/, "").split(".")
  return [key, ...parts.map((_, index) => parts.slice(0, index + 1).join("."))]
}

const reachMessages = async (
  project: Project,
  path: string,
  locale: string,
  keys: ReadonlyArray<string>,
  impact: Impact
) => {
  const { evidence, graph } = project
  // English is what a missing message falls back to, and a test that showed no known language may use any.
  const isKnown = union(evidence.subjects("locales").map((it) => evidence.used("locales", it)))
  const active = locale === "en" ? evidence.all : evidence.used("locales", locale) | (evidence.all & ~isKnown)
  const visited = new Set<string>()
  for (const key of keys) {
    impact.find(evidence.used("messages", key) & active, "data", `showed the message ${key}`)
    const spread = new Spread(project, impact, "data", `the message ${key}`, active, visited)
    let isNamed = false
    for (const spelling of spellings(key))
      for (const file of graph.holding(spelling).filter((it) => isScript(it) && project.roleOf(it) !== "unused")) {
        const module = await spread.moduleAt(file)
        for (const unit of module?.outline.units.filter((it) => it.messageKeys.includes(digest(spelling))) ?? []) {
          isNamed = true
          if (module) await spread.unit(module, unit, "value")
        }
      }
    if (isNamed) continue
    // Its name is put together at run time, or a server picks it.
    const loaders = new Impact(path)
    await new Spread(project, loaders, "data", key).export(path, wholeModule, "value")
    const loaded = loaders.selected | fetched(project, path) | evidence.used("reads", path)
    impact.find((loaded || evidence.all) & active, "data", `used this language, and no code names the message ${key}`)
  }
  impact.find(
    (evidence.blind("messages") | evidence.blind("browser")) & (active | evidence.blind("messages")),
    "blind",
    "what its pages showed was not all recorded"
  )
  if (!evidence.all) impact.selectAll("blind", "no test has a footprint yet")
}

/** A change to a JSON or YAML file. */
export const reachData = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const { path } = change
  const sides = await readSides(project.outlines, dataFiles, change, impact)
  if (!sides) return
  const changes = changedKeys(sides.before, sides.after)
  const locale = localeOf(path)
  const keys = changes.flatMap(({ key, isReordered }) => (locale && isReordered ? [] : key))
  if (!sides.isOpaque && keys.length === 0) {
    impact.inert = "only comments or formatting changed"
    return
  }
  if (project.isBuildInput(path)) return impact.selectAll("global", "the build reads it")
  const isImported = project.graph.importersOf(path).some((edge) => edge.kind !== "mention")
  // A new language can change which one a page picks, and the list that it offers.
  const isNewLanguage =
    (!change.before || !change.after) &&
    ![...project.outlines.snapshot.committed.keys()].some((it) => it !== path && localeOf(it) === locale)
  if (sides.isOpaque || (locale ? isNewLanguage : !isImported || !change.before || !change.after))
    return reachFile(project, change, impact)
  reachTests(project, path, impact, isServed(project, path))
  if (locale) return reachMessages(project, path, locale, keys, impact)
  // Node reads the file in order to import it, and that read says nothing more.
  const edges = project.graph.importersOf(path)
  const importers = new Set(edges.flatMap((it) => (it.kind === "mention" ? [] : it.from)))
  const isOnlyImported =
    edges.every((it) => importers.has(it.from) && project.evidence.knows("server", it.from)) && !fetched(project, path)
  if (!isOnlyImported) reachReaders(project, change, impact)
  const visited = new Set<string>()
  const isRaw = project.graph.importersOf(path).some((edge) => edge.specifier.includes("?"))
  for (const key of keys)
    await new Spread(project, impact, "data", key ? `the key ${key}` : "its content", undefined, visited).export(
      path,
      (!isRaw && key) || wholeModule,
      "risk"
    )
  if (!impact.reaching) impact.unreached.push(...keys.filter(Boolean).map((name) => ({ name })))
  reachUnseenReaders(project, path, impact)
}

/** Of Vera's own settings, only environments and Playwright's arguments change how tests run. */
export const reachSettings = async (project: Project, change: Change, impact: Impact): Promise<void> => {
  const sides = await readSides(project.outlines, dataFiles, change, impact)
  const keys = changedKeys(sides?.before, sides?.after).filter(({ key }) => /^(environments|playwright)\b/.test(key))
  if (sides?.isOpaque || keys.length > 0) impact.selectAll("global", "it says how the tests run")
  else impact.inert = "it does not change how tests run"
}
