import { posix } from "node:path"
import type { Reason } from "@vera/core"
import { isBuildTimeMarkup, isPage, isScript, isView } from "../fileKinds.ts"
import type { Edge } from "../graph/ImportGraph.ts"
import type { Rows } from "../map/Rows.ts"
import { modules } from "../outline/analysers.ts"
import {
  type FunctionUnit,
  isType,
  rootOf,
  type StatementUnit,
  starExport,
  type Unit
} from "../source/ModuleOutline.ts"
import type { FileRoute } from "./fileRoutes.ts"
import type { Impact } from "./Impact.ts"
import { Module } from "./Module.ts"
import { onlyRenders } from "./onlyRenders.ts"
import type { Project } from "./Project.ts"
import { servedPrerendered, visitorsOf } from "./routeVisitors.ts"

/**
 * How a change travels from a name to the code that reads it.
 *
 * - `value`: the name holds something else. Whatever ran a reader is affected.
 * - `risk`: as `value`, and it may now be undefined.
 * - `call`: a function behind the name does something else. Footprints say who ran it, so this only looks for the
 *   places where they cannot: caches, prerendered pages, unrecorded processes.
 * - `type`: only code that is compiled from types is affected.
 */
export type Flow = "value" | "risk" | "call" | "type"

/** All of a module's exports. */
export const wholeModule = "*"

const deepestMember = 6
const autoImported = /(^|\/)(composables?|utils|stores?|hooks)\//
/** React Router and Remix take these out of a route's module for the browser. */
const serverExport = /^(loader|action|headers)$/
const indexed = new WeakMap<object, Module>()

/** Follows one change through the code, and notes in an `Impact` the footprints that it meets on the way. */
export class Spread {
  /** @param cause What changed, as a reason would name it. */
  constructor(
    private readonly project: Project,
    private readonly impact: Impact,
    private readonly kind: Reason["kind"],
    private readonly cause: string,
    /** Only these footprints can be affected. */
    private readonly within: Rows = project.evidence.all,
    /** Shared by spreads that need not repeat each other's steps. */
    private readonly visited = new Set<string>()
  ) {}

  /** The footprints in which a function ran. */
  ran(path: string, name: string): Rows {
    const { evidence } = this.project
    return evidence.used("browser", path, name) | evidence.used("server", path, name) | evidence.used("opaque", path)
  }

  /** A unit's own code changed, or something that it reads did. */
  async unit(module: Module, unit: Unit, flow: Flow, isOrigin = false): Promise<void> {
    if (!this.isNew(module.path, unit.kind, unit.name, unit.hash, flow) || !this.enters(module.path)) return
    if (module.outline.side === "server") this.unrecorded(module.path)
    if (unit.kind === "function") await this.function(module, unit, flow, isOrigin)
    else await this.statement(module, unit, flow)
  }

  /** A module-level name changed, or the member of it that a dotted path leads to. */
  async binding(module: Module, fullPath: string, flow: Flow): Promise<void> {
    // A module that exports itself would make the path grow without end.
    const path = fullPath.split(".", deepestMember).join(".")
    if (!this.isNew(module.path, "binding", path, flow)) return
    const name = rootOf(path)
    for (const reader of module.readersOf(path)) {
      if (flow === "type" ? !reader.readsTypes : isType(reader)) continue
      if (flow === "risk" && reader.kind === "statement" && reader.dereferences.includes(name))
        await this.load(module.path)
      await this.unit(module, reader, flow === "type" && !isType(reader) ? "value" : flow)
    }
    const rest = path.slice(name.length)
    for (const [exported, local] of Object.entries(module.outline.exports))
      if (local === name)
        await this.export(module.path, exported === wholeModule ? rest.slice(1) || exported : exported + rest, flow)
    if (module.outline.format !== "script") return
    await this.freeName(path, flow)
    await this.onPages(module.path, name, flow, (file) => !isScript(file) || this.project.testSide().has(file))
  }

  /** An export changed: a name, a dotted path into one, or `wholeModule`. For a file that is no script, its content. */
  async export(file: string, path: string, flow: Flow): Promise<void> {
    const { project } = this
    if (!this.isNew(file, "export", path, flow)) return
    for (const edge of project.graph.importersOf(file))
      if (flow === "type" || edge.kind !== "type") await this.import(edge, file, path, flow)
    if (!isScript(file) || flow === "type") return
    await this.onPages(
      file,
      rootOf(path),
      flow,
      (page) => !isScript(page) && project.graph.loadersOf(file).includes(page)
    )
    if (flow === "call") {
      const exports = project.routeOf(file) && (await this.moduleAt(file))?.outline.exports
      this.requested(file, (route) => servedPrerendered(project, file, route, exports))
    } else if (project.isOrphan(file) || project.routeOf(file)) await this.load(file)
    if (path !== wholeModule && (autoImported.test(file) || project.isOrphan(file)))
      await this.freeName(rootOf(path) === "default" ? posix.parse(file).name : path, flow)
  }

  /** What a module does as it loads changed. */
  async load(file: string): Promise<void> {
    const { evidence, graph } = this.project
    if (!this.isNew(file, "load") || !this.enters(file)) return
    const where = file === this.impact.path ? "the file" : file
    this.find(
      evidence.used("browser", file) | evidence.used("server", file),
      `loaded ${where}, which depends on ${this.cause} as it loads`
    )
    this.requested(file, (route) => visitorsOf(this.project, file, route))
    // A bundler can move or drop a module that had no effects, so its importers count as well.
    // Waiting a tick keeps a long chain of them off the stack.
    for (const edge of await Promise.resolve(graph.importersOf(file)))
      if (edge.kind === "static" || edge.specifier.startsWith("<")) await this.load(edge.from)
      else if (edge.kind !== "type" && isScript(edge.from)) await this.import(edge, file, wholeModule, "value")
  }

  /** Anything in a module may have changed. */
  async whole(file: string): Promise<void> {
    await this.load(file)
    await this.export(file, wholeModule, "risk")
  }

  async moduleAt(path: string): Promise<Module | undefined> {
    const { outline } = await this.project.outlines.of(modules, path)
    if (!outline) return undefined
    const module = indexed.get(outline) ?? new Module(path, outline)
    indexed.set(outline, module)
    return module
  }

  private async function(module: Module, unit: FunctionUnit, flow: Flow, isOrigin: boolean) {
    const { evidence } = this.project
    const { path } = module
    const place = path === this.impact.path ? unit.name : `${unit.name} in ${path}`
    if (flow !== "call")
      this.find(this.ran(path, unit.name), isOrigin ? `ran ${place}` : `ran ${place}, which uses ${this.cause}`)
    if (evidence.knows("server", path) && (unit.usesCache || unit.writes.length > 0)) {
      this.find(evidence.used("server", path, unit.name), `ran ${place}, which may keep a result of ${this.cause}`)
      for (const name of unit.writes) await this.state(module, unit, name)
    }
    const parent = module.parentOf(unit)
    if (!parent) return
    // Without code of its own in the build, it can only have been folded into its callers.
    const isStripped =
      serverExport.test(unit.name) &&
      unit.name in module.outline.exports &&
      evidence.knows("server", path) &&
      this.project.isOrphan(path)
    const isFolded =
      (!this.project.isLoaded(path) && unit.component !== "scripted") ||
      (!isStripped && evidence.used("erased", path, unit.name) !== 0n)
    if (flow !== "call" && isFolded) return this.unit(module, parent, "value")
    if (!this.project.runsOffPage(path) || module.outline.side === "client") return
    if (unit.isCallback && evidence.knows("server", path) && (await this.callsStore(module, parent)))
      await this.unit(module, parent, "value")
    await this.unit(module, parent, "call")
  }

  private async statement(module: Module, unit: StatementUnit, flow: Flow) {
    const { path } = module
    const keepsResult =
      flow === "call" &&
      unit.declares.length > 0 &&
      this.project.evidence.knows("server", path) &&
      (unit.usesCache || (await this.callsStore(module, unit)))
    if (unit.hasEffect && (flow === "value" || flow === "risk")) await this.load(path)
    // Its functions can reach the rest of it through `this`.
    if (unit.binds !== "function" && flow !== "type")
      for (const child of module.childrenOf(unit)) await this.unit(module, child, flow)
    const changed = unit.binds === "unknown" ? "risk" : "value"
    for (const name of unit.declares)
      await this.binding(module, name, keepsResult ? "value" : flow === "call" || flow === "type" ? flow : changed)
  }

  /** A server function stored something under `name`, where later requests find it. */
  private async state(module: Module, writer: FunctionUnit, name: string) {
    let holder = module.parentOf(writer)
    const isModuleLevel = module.outline.imports.some((it) => it.local === name) || module.functionsOf(name).length > 0
    const readers = isModuleLevel ? module.readersOf(name) : []
    // `this`, or a variable of an enclosing function: the functions around the writer share it.
    for (; holder && !isModuleLevel; holder = holder.kind === "function" ? module.parentOf(holder) : undefined)
      readers.push(...module.childrenOf(holder))
    for (const reader of readers) if (reader.kind === "function") await this.unit(module, reader, "value")
    for (const [exported, local] of Object.entries(module.outline.exports))
      if (local === name) await this.export(module.path, exported, "value")
  }

  /** Whether a unit calls one of the project's own functions that stores something: a home-made cache. */
  private async callsStore(module: Module, unit: Unit): Promise<boolean> {
    for (const name of new Set(unit.reads.map(rootOf))) {
      const source = module.outline.imports.find((it) => it.local === name)
      const [file] = (source && this.project.graph.targetsOf(module.path, source.specifier)) ?? []
      const owner = source ? file && isScript(file) && (await this.moduleAt(file)) : module
      const functions = owner ? owner.functionsOf(source ? (owner.outline.exports[source.imported] ?? "") : name) : []
      if (functions.some((it) => it.kind === "function" && it.writes.length > 0)) return true
    }
    return false
  }

  private async import({ from, specifier, kind }: Edge, file: string, path: string, flow: Flow) {
    if (flow === "call" && !this.project.runsOffPage(from)) return
    if (/^(spec|suite|unused)$/.test(this.project.roleOf(from))) return
    if (!isScript(from)) {
      // A page loads scripts and reads nothing from them; style sheets have a join of their own.
      if (isBuildTimeMarkup(from)) this.impact.selectAll("blind", `${from} uses it at build time`)
      else if (!isScript(file) && isPage(from)) this.impact.selectAll("blind", `${from} refers to it`)

      return
    }
    const module = await this.moduleAt(from)
    if (!module) return flow === "call" || flow === "type" ? undefined : this.whole(from)
    if (flow === "call" && module.outline.side === "client") return
    const source = isScript(file) ? (await this.moduleAt(file))?.outline.format : "data"
    const isWhole = path === wholeModule
    for (const { local, imported } of module.outline.imports.filter((it) => it.specifier === specifier)) {
      // The default import of data or of a CommonJS module is all of it.
      const isNamespace = imported === wholeModule || (imported === "default" && source !== "module")
      const isExact = kind === "static" && !isWhole && !local.startsWith("@")
      if (local === starExport) await this.export(from, path, flow)
      else if (local === "") source === "data" && (await this.load(from))
      else if (isNamespace) await this.binding(module, isExact ? `${local}.${path}` : local, flow)
      else if (isWhole || rootOf(path) === imported)
        await this.binding(module, isWhole ? local : local + path.slice(imported.length), flow)
    }
  }

  /** A page's own scripts, and what a test evaluates in it, are not recorded. */
  private async onPages(file: string, name: string, flow: Flow, canRead: (page: string) => boolean) {
    const isRead = this.project.graph.holding(name).some(canRead)
    if (isRead && flow !== "call" && flow !== "type") await this.load(file)
  }

  /** Scripts share what they declare, and plugins import some exports for any file that names them. */
  private async freeName(path: string, flow: Flow) {
    if (!this.isNew("", "free", path, flow)) return
    for (const file of this.project.graph.holding(rootOf(path)).filter(isScript)) {
      const module = await this.moduleAt(file)
      if (module?.outline.free.includes(rootOf(path))) await this.binding(module, path, flow)
    }
  }

  private requested(file: string, rows: (route: FileRoute) => Rows) {
    const route = this.project.routeOf(file)
    if (!route) return
    if (route.isLeaf) this.impact.routes.add(route.label)
    this.impact.find(rows(route) & this.within, "route", `requested ${route.label}, which uses ${this.cause}`)
    this.impact.find(this.project.evidence.blind("requests"), "blind", "its requests were not all recorded")
  }

  /** Notes what it means that the change got into a file, and answers whether to go on through that file. */
  private enters(file: string): boolean {
    const { project, impact } = this
    if (!this.within && project.evidence.all) return false
    const role = project.roleOf(file)
    if (role === "stray" && project.isInert(file)) return false
    if (role === "build") impact.selectAll("global", `the build uses it through ${file}`)
    const mayBeBuiltFrom = role === "stray" && project.isPrerendered(file)
    if (mayBeBuiltFrom && !onlyRenders(project, file)) impact.selectAll("blind", `${file} may use it at build time`)
    if (
      mayBeBuiltFrom ||
      project.evidence.knows("server", file) ||
      (role === "stray" && isScript(file) && !isView(file))
    )
      this.unrecorded(file)
    return !impact.everything && (role === "app" || role === "stray" || role === "support")
  }

  private unrecorded(file: string) {
    const { evidence } = this.project
    const prerendered = evidence.used("gaps", "server", "prerendered") & this.within
    const others = evidence.blind("server") & this.within & ~prerendered
    this.impact.find(prerendered, "blind", `it got a page that was rendered at build time, perhaps with ${file}`)
    this.impact.find(others, "blind", `it used a server that was not recorded, which may run ${file}`)
  }

  private find(rows: Rows, detail: string) {
    this.impact.find(rows & this.within, this.kind, detail)
  }

  private isNew(...key: Array<string>): boolean {
    const size = this.visited.size
    return this.visited.add(key.join("\0")).size > size
  }
}
