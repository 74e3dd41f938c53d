import { posix } from "node:path"
import { type Environment, type Suite, testId } from "@vera/core"
import { closure } from "@vera/core/plain"
import { projectFilter } from "../config/playwrightArgs.ts"
import { pathMatcher } from "../config/readSettings.ts"
import type { Settings } from "../config/Settings.ts"
import {
  isBuildTimeMarkup,
  isConfiguration,
  isInTestFolder,
  isManifest,
  isPage,
  isPreparation,
  isScript,
  isTooling,
  isUnitTest,
  isView
} from "../fileKinds.ts"
import { type ImportGraph, loadImportGraph } from "../graph/ImportGraph.ts"
import type { Evidence } from "../map/Evidence.ts"
import { once } from "../once.ts"
import { manifests } from "../outline/analysers.ts"
import type { Outlines } from "../outline/Outlines.ts"
import type { ManifestOutline } from "../packages/changedManifest.ts"
import type { Workspace } from "../Workspace.ts"
import { fileRouteOf } from "./fileRoutes.ts"
import { findChores } from "./launch.ts"
import { StepInputs } from "./StepInputs.ts"

/**
 * Who runs a file.
 *
 * - `spec`: Playwright, as tests. `suite`: Playwright, before every test.
 * - `build`: a bundler or a preparing script, where nothing is recorded.
 * - `app`: a page or a recorded server did load it, or code that they loaded can.
 * - `support`: only specs, suites or the build import it.
 * - `unused`: unit tests and tooling.
 * - `stray`: nothing that Vera knows of.
 */
export type Role = "spec" | "suite" | "build" | "app" | "support" | "unused" | "stray"

/** These render pages at build time, so code can matter without ever running in a test. */
const prerenderers =
  /^(nuxt|astro|gatsby|vitepress|vike|@sveltejs\/kit|@react-router\/dev|@docusaurus\/core|@11ty\/eleventy|nextra|@angular\/ssr)$/
/** These make pages from prose, often at build time. */
const siteGenerators =
  /^(astro|gatsby|vitepress|vuepress|@docusaurus\/core|@11ty\/eleventy|nextra|@nuxt\/content|@next\/mdx|fumadocs-core|gray-matter|front-matter|next-mdx-remote|contentlayer2?|velite|@content-collections\/core|@markdoc\/markdoc|mdsvex)$/
const next = /^next$/

/** The working directory as selection sees it: its imports, its tests, and what the footprints know of each file. */
export class Project {
  readonly specs: ReadonlySet<string>
  readonly stepInputs: StepInputs
  /** Whether `impact.inert` names a file. */
  readonly isInert: (path: string) => boolean
  private readonly suiteFiles: ReadonlySet<string>
  private readonly roles = new Map<string, Role>()
  private readonly dependents = new Map<RegExp, Array<string>>()

  constructor(
    readonly outlines: Outlines,
    readonly graph: ImportGraph,
    readonly evidence: Evidence,
    readonly suites: ReadonlyArray<Suite>,
    readonly settings: Settings,
    /** Those in use. */
    readonly environments: ReadonlyArray<Environment>,
    /** By the folder that each stands in. */
    readonly manifests: ReadonlyMap<string, ManifestOutline>,
    /** Whether the coming run includes Firefox or WebKit. */
    readonly hasOtherBrowsers: boolean
  ) {
    this.specs = new Set(suites.flatMap((suite) => suite.tests.map((test) => test.file)))
    this.isInert = pathMatcher(settings, settings.config.impact?.inert)
    this.stepInputs = new StepInputs(suites)
    this.suiteFiles = new Set(suites.flatMap((suite) => [suite.config, ...suite.globalFiles]))
  }

  static async load({ outlines, evidence, suites, settings, environment, homes, playwrightArgs }: Workspace) {
    const found = new Map<string, ManifestOutline>()
    for (const path of [...outlines.snapshot.files.keys()].filter(isManifest)) {
      const { outline } = await outlines.of(manifests, path)
      const folder = posix.dirname(path).replace(/^\.$/, "")
      if (outline) found.set(folder, outline)
    }
    const environments = [environment, ...homes.map((home) => home.environment)]
    const isWanted = projectFilter(playwrightArgs)
    return new Project(
      outlines,
      await loadImportGraph(outlines, found),
      evidence,
      suites,
      settings,
      environments,
      found,
      suites.some(({ projects }) => projects.some((it) => it.browser !== "chromium" && isWanted(it.name)))
    )
  }

  filesIn(folder: string): Array<string> {
    return [...this.outlines.snapshot.files.keys()].filter(
      (path) => path.startsWith(folder === "." ? "" : folder) && posix.dirname(path) === folder
    )
  }

  /** Whether a file that now holds no tests held some in a setup project. */
  heldSetup(path: string): boolean {
    const prefix = testId("playwright", path, [""])
    return !this.specs.has(path) && this.setupTests().some((id) => id.startsWith(prefix))
  }

  private readonly setupTests = once(() => {
    const names = new Set(this.suites.flatMap((suite) => suite.projects.flatMap((it) => it.dependencies)))
    return this.evidence.rows.flatMap((row) => (names.has(row.project) ? row.test : []))
  })

  isSuiteFile(path: string): boolean {
    return this.suiteFiles.has(path)
  }

  /** Whether a build script names a file, or a bundler's config reads it. */
  isBuildInput(path: string): boolean {
    const roots = this.buildRoots()
    return roots.has(path) || this.graph.importersOf(path).some((it) => it.kind === "mention" && roots.has(it.from))
  }

  isLoaded(path: string): boolean {
    return this.evidence.knows("browser", path) || this.evidence.knows("server", path)
  }

  roleOf(path: string): Role {
    const role = this.roles.get(path) ?? this.findRole(path)
    this.roles.set(path, role)
    return role
  }

  private findRole(path: string): Role {
    if (this.specs.has(path)) return "spec"
    if (this.suiteFiles.has(path)) return "suite"
    if (this.isLoaded(path) || this.routeOf(path)) return "app"
    if (this.buildRoots().has(path)) return "build"
    if (this.isImportedBy(path, (it) => this.isLoaded(it) || isPage(it) || Boolean(this.routeOf(it)))) return "app"
    if (this.isImportedBy(path, (it) => this.specs.has(it) || this.suiteFiles.has(it) || this.buildRoots().has(it)))
      return "support"
    const isTestSupport = isInTestFolder(path) && this.isImportedBy(path, isUnitTest)
    return isUnitTest(path) || isTooling(path) || isTestSupport ? "unused" : "stray"
  }

  /** The URLs that a framework serves from a file because of its place. */
  routeOf(path: string) {
    const route = fileRouteOf(path)
    return route && this.dependsOn(path, next) ? route : undefined
  }

  isPrerendered(path: string): boolean {
    return this.dependsOn(path, prerenderers)
  }

  isSite(path: string): boolean {
    return this.dependsOn(path, siteGenerators)
  }

  /** A file that no code imports, so that whatever uses it finds it by name or by place. */
  isOrphan(path: string): boolean {
    return this.graph.loadersOf(path).every((from) => isUnitTest(from) && !this.specs.has(from))
  }

  /** Whether a file's functions may run somewhere that keeps results or leaves no record: anywhere but in a page. */
  runsOffPage(path: string): boolean {
    return this.offPage().has(path)
  }

  /** Tells the package scripts that no run goes through. */
  readonly chores = once(() => findChores(this))

  /** The specs, the configs and all that they import. */
  readonly testSide = once(() => closure([...this.specs, ...this.suiteFiles], (path) => this.graph.importsOf(path)))

  private readonly scripts = once(() =>
    [...this.outlines.snapshot.files.keys()].filter((it) => isScript(it) || isBuildTimeMarkup(it))
  )

  private readonly offPage = once(() => {
    const isUnrecorded = this.evidence.blind("server") !== 0n
    const mayServe = (path: string) =>
      this.routeOf(path) ||
      (isScript(path) &&
        (this.isPrerendered(path) || (isUnrecorded && !isView(path))) &&
        this.isOrphan(path) &&
        this.roleOf(path) === "stray") ||
      isBuildTimeMarkup(path)
    const roots = [...this.evidence.subjects("server"), ...this.buildRoots(), ...this.scripts().filter(mayServe)]
    return closure(roots, (path) => this.graph.importsOf(path))
  })

  private readonly buildRoots = once(() => {
    const roots = new Set(this.scripts().filter((path) => isConfiguration(path) && !isTooling(path)))
    for (const [folder, { scripts }] of this.manifests)
      for (const name of closure(Object.keys(scripts).filter(isPreparation), (it) => scripts[it]?.calls ?? []))
        for (const file of scripts[name]?.files ?? []) roots.add(posix.join(folder, file))
    return new Set([...roots].filter((path) => !this.isLoaded(path)))
  })

  private isImportedBy(path: string, isWanted: (importer: string) => boolean): boolean {
    const found = new Set([path])
    for (const file of found)
      for (const importer of this.graph.loadersOf(file)) {
        if (isWanted(importer)) return true
        found.add(importer)
      }
    return false
  }

  /** Whether a package that the file is in depends on a matching one. */
  private dependsOn(path: string, name: RegExp): boolean {
    const folders =
      this.dependents.get(name) ??
      [...this.manifests].flatMap(([folder, it]) =>
        Object.keys(it.dependencies).some((key) => name.test(key)) ? folder : []
      )
    this.dependents.set(name, folders)
    return folders.some((folder) => folder === "" || path.startsWith(`${folder}/`))
  }
}
