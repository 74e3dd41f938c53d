import { posix } from "node:path"
import { append } from "@vera/core/plain"
import { type Reference, type RouteOutline, unknownPrefix } from "./RouteOutline.ts"

export interface RouteProject {
  /** By repository path, with forward slashes. */
  readonly outlines: ReadonlyMap<string, RouteOutline>
}

export interface Route {
  /** Upper case, or "*" for any. */
  method: string
  pattern: string
  handler: string
}

/** A local name of a file; "" is all of the file. */
interface Target {
  readonly file: string
  readonly name: string
}

const isWithin = (name: string, outer: string) => outer === "" || name === outer || name.startsWith(`${outer}/`)
const moduleOf = (path: string) => path.replace(/\.(py|[cm]?[jt]sx?)$/, "").replace(/(^|\/)(index|__init__)$/, "")

const resolver = (outlines: RouteProject["outlines"]) => {
  // An absolute import starts at a source root or an alias that is not known, so any file that ends like it may be meant.
  const modules = new Map<string, string[]>()
  for (const file of outlines.keys()) {
    const module = moduleOf(file)
    for (const own of new Set([module, file.replace(/\.\w+$/, "")])) {
      append(modules, `/${own}`, file)
      const parts = own.split("/")
      for (const start of parts.keys()) append(modules, parts.slice(start).join("/"), file)
    }
  }
  const inFile = (file: string, member: string): Target[] =>
    (outlines.get(file)?.exports ?? []).flatMap(([exported, local]) => {
      if (isWithin(member, exported)) return { file, name: posix.join(local, member.slice(exported.length)) }
      return isWithin(exported, member) ? { file, name: local } : []
    })
  return (from: string, reference: Reference): Target[] => {
    if (reference.startsWith("#")) return [{ file: from, name: reference.slice(1) }]
    const parts = (reference.startsWith(".") ? posix.join("/", posix.dirname(from), reference) : reference).split("/")
    // A package's index file is meant only if no file inside the package is.
    const found: Target[] = []
    for (let length = parts.length; length > 0 && found.length === 0; length--) {
      const files = modules.get(parts.slice(0, length).join("/") || "/") ?? []
      found.push(...files.flatMap((file) => inFile(file, parts.slice(length).join("/"))))
    }
    return found
  }
}

/** Resolves handlers and mounts across the files of a project. */
export const indexRoutes = (outlines: RouteProject["outlines"]) => {
  const resolve = resolver(outlines)
  const uses = new Map<string, string[]>()
  const mounts = new Map<string, Array<RouteOutline["mounts"][number] & { from: string; name: string }>>()
  const routes = new Map<string, Array<RouteOutline["routes"][number] & { from: string; name: string }>>()
  const routerAt = ({ file, name }: Target) => outlines.get(file)?.routers.find((router) => router.name === name)
  for (const [from, outline] of outlines) {
    for (const use of outline.uses) for (const { file, name } of resolve(from, use)) append(uses, file, name)
    for (const use of outline.reexports)
      for (const { file, name } of resolve(from, use)) if (posix.basename(use) === name) append(uses, file, name)
    for (const mount of outline.mounts) {
      for (const target of resolve(from, mount.child)) {
        // Whatever is mounted and is no router is middleware.
        if (routerAt(target)) append(mounts, target.file, { ...mount, from, name: target.name })
        else append(uses, target.file, target.name)
      }
    }
    for (const route of outline.routes) {
      for (const target of resolve(from, route.handler)) {
        if (routerAt(target)) append(uses, target.file, target.name)
        else append(routes, target.file, { ...route, from, name: target.name })
      }
    }
  }

  const known = new Map<string, string[] | undefined>()
  /** Undefined for a router that is mounted, or may be, in a way that cannot be read. */
  const routerPrefixes = (target: Target): string[] | undefined => {
    const router = routerAt(target)
    if (!router || router.kind === "app") return [unknownPrefix]
    const key = `${target.file}#${target.name}`
    if (known.has(key)) return known.get(key)
    known.set(key, undefined)
    if (uses.get(target.file)?.some((use) => isWithin(target.name, use))) return undefined
    const found = (mounts.get(target.file) ?? [])
      .filter(({ name }) => name === target.name)
      .flatMap(({ from, parent, prefix, replacesPrefix }) =>
        (prefixes(from, parent) ?? [unknownPrefix]).map(
          (outer) => outer + prefix + (replacesPrefix ? "" : router.prefix)
        )
      )
    known.set(key, found.length > 0 ? [...new Set(found)] : router.kind === "urls" ? [unknownPrefix] : undefined)
    return known.get(key)
  }
  const prefixes = (from: string, router: Reference): string[] | undefined => {
    const all = resolve(from, router).map(routerPrefixes)
    if (all.includes(undefined)) return undefined
    return all.length > 0 ? all.flatMap((some) => some ?? []) : [unknownPrefix]
  }

  /** The routes of one function. Unless `isComplete`, it may run for other requests too. */
  return (file: string, body: string): { routes: Route[]; isComplete: boolean } => {
    const own = (routes.get(file) ?? []).filter(({ name }) => isWithin(body, name))
    const isUsed = (uses.get(file) ?? []).some((use) => isWithin(body, use) || isWithin(use, body))
    const found = own.map((route) => ({ ...route, outer: prefixes(route.from, route.router) }))
    return {
      isComplete: !isUsed && found.length > 0 && found.every(({ outer, pattern }) => outer && pattern !== undefined),
      routes: found.flatMap(({ outer = [unknownPrefix], method, pattern = "/*" }) =>
        outer.map((prefix) => {
          // Only whole segments after the last unknown part are certain.
          const [, ...parts] = prefix.split(unknownPrefix)
          const certain = parts.length > 1 ? parts.at(-1)?.replace(/^[^/]*/, "") : parts[0]
          const full = `/${certain}${pattern}`.replace(/\/{2,}/g, "/")
          return {
            method,
            pattern: full,
            handler: /^\d/.test(body) ? `${method} ${pattern}` : body.replaceAll("/", ".")
          }
        })
      )
    }
  }
}
