// An import that leads nowhere fails a whole build, whichever tests would have loaded it.
import { isBuiltin } from "node:module"
import { join, posix } from "node:path"
import { isComponent, isMedia, isScript } from "../fileKinds.ts"
import { isFileTarget } from "../graph/targets.ts"
import { modules } from "../outline/analysers.ts"
import type { ModuleDiff } from "../source/changedUnits.ts"
import { starExport } from "../source/ModuleOutline.ts"
import type { Project } from "./Project.ts"

/** URLs, and modules that a framework or plugin makes up. */
const virtual = /^(\w+:|\/|~icons\/|\$(app|env|service-worker)\b|#(imports|app|components|build)\b)/

const isBuilt = (project: Project, file: string) => project.roleOf(file) === "app"

const importsOf = async ({ outlines }: Project, file: string) =>
  (isScript(file) && (await outlines.of(modules, file)).outline?.imports) || []

/** Whether a module surely has no such export, neither its own nor through `export *`. */
const lacks = async (project: Project, file: string, name: string): Promise<boolean> => {
  const sources = new Set([file])
  for (const source of sources) {
    const { outline } = isScript(source) ? await project.outlines.of(modules, source) : {}
    if (outline?.format !== "module" || Object.hasOwn(outline.exports, name) || "*" in outline.exports) return false
    for (const { specifier } of outline.imports.filter((it) => it.local === starExport)) {
      const targets = project.graph.targetsOf(source, specifier) ?? []
      if (targets.length === 0) return false
      for (const target of targets) sources.add(target)
    }
  }
  return true
}

/** Why a deleted file is still needed, if it is. */
export const findDanglingImport = (project: Project, path: string): string | undefined => {
  const { graph, outlines } = project
  // A component's compiler turns the pictures that its template names into imports.
  const isAlone = () => ![...outlines.snapshot.files.keys()].some((it) => posix.basename(it) === posix.basename(path))
  const tags = isMedia(path) && !/(^|\/)(public|static)\//.test(path) ? graph.importersOf(path) : []
  const edge = [...graph.danglingTo(path), ...tags.filter((it) => isComponent(it.from) && isAlone())].find((it) =>
    isBuilt(project, it.from)
  )
  return edge && `${edge.from} still imports it`
}

/** A file that still imports a package which is gone. */
export const findLostPackage = (project: Project, name: string): string | undefined =>
  project.graph.danglingToPackage(name).find(({ from }) => !/unused|stray/.test(project.roleOf(from)))?.from

const packageLacks = async ({ outlines }: Project, from: string, specifier: string, name: string) =>
  (await import("../graph/lacksExport.ts")).lacksExport(join(outlines.snapshot.root, from), specifier, name)

const findBadImport = async (project: Project, path: string, { rebound }: ModuleDiff) => {
  for (const { specifier, kind, imported } of rebound) {
    if (kind !== "static" && kind !== "lazy") continue
    const [target, ...others] = project.graph.targetsOf(path, specifier) ?? []
    if (!target && !isBuiltin(specifier) && !virtual.test(specifier))
      return `it imports "${specifier}", which Vera cannot find`
    if (!target || others.length > 0 || imported === "*") continue
    const isOwn = isFileTarget(target)
    if (await (isOwn ? lacks(project, target, imported) : packageLacks(project, path, specifier, imported)))
      return `it imports ${imported}, which ${isOwn ? target : specifier} does not export`
  }
  return undefined
}

const findLostExport = async (project: Project, path: string, { exports, unbound }: ModuleDiff) => {
  const hasLostStar = unbound.some((it) => it.local === starExport)
  // The module, and the barrels that pass its exports on.
  const providers = new Set(exports.length > 0 || hasLostStar ? [path] : [])
  for (const provider of providers)
    for (const { from, specifier } of project.graph.importersOf(provider))
      for (const { local, imported, kind } of (await importsOf(project, from)).filter(
        (it) => it.specifier === specifier
      )) {
        if (local === starExport) providers.add(from)
        const isAtRisk = kind === "static" && imported !== "*" && (hasLostStar || exports.includes(imported))
        if (isAtRisk && isBuilt(project, from) && (await lacks(project, provider, imported)))
          return `${from} still imports ${imported} from it`
      }
  return undefined
}

/** How an edit to a module leaves an import without a file or an export, if it does. */
export const findBrokenImport = async (project: Project, path: string, diff: ModuleDiff): Promise<string | undefined> =>
  (isBuilt(project, path) ? await findBadImport(project, path, diff) : undefined) ?? findLostExport(project, path, diff)
