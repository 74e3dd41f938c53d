import { posix } from "node:path"
import { pathMatcher } from "../config/readSettings.ts"
import {
  isAboutProject,
  isConfiguration,
  isData,
  isDocument,
  isFixture,
  isLitter,
  isManifest,
  isScript,
  isStyleSheet,
  isTooling,
  isUnitTest
} from "../fileKinds.ts"
import type { Edge } from "../graph/ImportGraph.ts"
import { isLockfile } from "../packages/isLockfile.ts"
import { findDanglingImport } from "./brokenImports.ts"
import { Impact } from "./Impact.ts"
import { onlyDeploys } from "./launch.ts"
import type { Project } from "./Project.ts"
import { reachCode } from "./reachCode.ts"
import { reachData, reachSettings } from "./reachData.ts"
import { fetched, reachFile } from "./reachFile.ts"
import { reachOtherBrowsers } from "./reachOtherBrowsers.ts"
import { reachLockfile, reachManifest } from "./reachPackages.ts"
import { reachRoutes } from "./reachRoutes.ts"
import { reachStyles } from "./reachStyles.ts"
import type { Change } from "./Sides.ts"
import { Spread, wholeModule } from "./Spread.ts"

const isStorybook = (name: string) => /^@?storybook\b/.test(name)

/** Why a file that nothing loads does not matter, if it is of a kind that does not. */
const inertKind = (project: Project, path: string): string | undefined => {
  const { evidence, graph } = project
  if (isScript(path)) return project.roleOf(path) === "unused" ? "unit tests or tooling" : undefined
  const isAside = isTooling(path) || isUnitTest(path) || (isLitter(path) && !isFixture(path))
  // A server that was not recorded may render the prose that lies among its code.
  const isProse =
    isDocument(path, project.isSite(path)) && !isFixture(path) && (isAboutProject(path) || !evidence.blind("server"))
  if (!isAside && !isProse) return undefined
  const isUsed = !/(^|\/)\.vera\//.test(path) && (evidence.knows("reads", path) || fetched(project, path) !== 0n)
  // Code may name a tool's settings, or list their folder, and load none of them.
  if (isTooling(path)) return isUsed ? undefined : "unit tests or tooling"
  // A tag or a link that happens to share a document's name is no sign that the app loads it.
  const mayLoad = ({ kind, from, specifier }: Edge) =>
    kind !== "mention" ||
    !/^docs?\/|^[^/]*$/.test(path) ||
    (evidence.blind("server") !== 0n && !specifier.startsWith("<") && project.runsOffPage(from))
  const isImported = graph.importersOf(path).some((edge) => project.roleOf(edge.from) !== "unused" && mayLoad(edge))
  if (isUsed || isImported || project.isLoaded(path) || evidence.knows("reads", `${posix.dirname(path)}/`))
    return undefined
  return isAside ? "unit tests or tooling" : "documentation"
}

/** Works out what changes reach. Each distinct change is followed once. */
export const impactFinder = (project: Project): ((change: Change) => Promise<Impact>) => {
  const { settings } = project
  const isGlobal = pathMatcher(settings, settings.config.impact?.global)

  const follow = async (change: Change, impact: Impact): Promise<void> => {
    const { path } = change
    if (isGlobal(path)) return impact.selectAll("global", "impact.global names it")
    if (project.heldSetup(path)) return impact.selectAll("global", "it held tests that set others up")
    // No setting can hide an edit to a test.
    for (const { file } of project.stepInputs.usersOf(path)) impact.specs.set(file, undefined)
    if (/(^|\/)\.vera\/(tests|groups|roles)\//.test(path) && !isScript(path)) {
      if (impact.specs.size === 0) impact.inert = "no test that runs here uses it"
      return
    }
    if (project.isInert(path) && !project.specs.has(path)) impact.inert = "impact.inert names it"
    else if (/(^|\/)\.storybook\//.test(path) && project.evidence.subjects("packages").some(isStorybook))
      return impact.selectAll("global", "it sets up the Storybook that the tests open")
    else if (await onlyDeploys(project, path)) impact.inert = "it deploys the app, and the tests run it without that"
    else impact.inert = inertKind(project, path)
    if (impact.inert) return
    const dangling = change.after ? undefined : findDanglingImport(project, path)
    if (dangling) return impact.selectAll("global", `${dangling}, which can break the build`)
    if (isLockfile(posix.basename(path))) return reachLockfile(project, change, impact)
    if (isManifest(path)) return reachManifest(project, change, impact)
    if (path.endsWith(".vera/config.json")) return reachSettings(project, change, impact)
    // Comments and formatting are part of a file that is imported as text.
    if (project.graph.importersOf(path).some((edge) => /[?&]raw\b|raw-loader/.test(edge.specifier)))
      await new Spread(project, impact, "file", "its text").export(path, wholeModule, "value")
    if (isScript(path)) {
      await reachCode(project, change, impact)
      await reachOtherBrowsers(project, impact)
      if (
        !isConfiguration(path) ||
        impact.effect === "inert" ||
        project.specs.has(path) ||
        project.evidence.knows("browser", path)
      )
        return
    }
    if (isConfiguration(path)) return impact.selectAll("global", "it is configuration, an env file or a migration")
    if (isStyleSheet(path)) {
      await reachStyles(project, change, impact)
      if (!project.evidence.all && !impact.inert) impact.selectAll("blind", "no test has a footprint yet")
      return
    }
    if (isData(path)) return reachData(project, change, impact)
    if (path.endsWith(".py") && (await reachRoutes(project, change, impact))) return
    return reachFile(project, change, impact)
  }

  const known = new Map<string, Promise<Impact>>()
  return (change) => {
    const key = JSON.stringify([change.path, change.before, change.after, change.isWhole])
    const impact = new Impact(change.path, project.evidence.all)
    const found = known.get(key) ?? follow(change, impact).then(() => impact)
    known.set(key, found)
    return found
  }
}
