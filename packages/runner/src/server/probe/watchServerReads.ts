import fs from "node:fs"
import { posix, resolve } from "node:path"
import { isOwnPath, type Read, repositoryPath, traceReads } from "@vera/catalog/inside"
import { around } from "../../inside/onAssign.ts"
import { compilers, packageOf, prerenderedFile } from "../tooling.ts"
import { fileOf } from "./Coverage.ts"
import type { ProbeLog } from "./ProbeLog.ts"
import type { Timeline } from "./Timeline.ts"

const sourceFile = /\.([cm]?[jt]sx?|map|node)$|(^|\/)(package|[jt]sconfig[^/]*)\.json$/
const passesOn = /^node:(internal\/)?(fs(\/promises)?|util)$|[\\/](graceful-fs|fs-extra|universalify|jsonfile)[\\/]/

/** The scripts on the stack, innermost first, without those that only pass a read on. */
const callers = (): Array<string> => {
  const { prepareStackTrace, stackTraceLimit } = Error
  // The app's own formatter may read source maps, and would come back here.
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getScriptNameOrSourceURL() ?? "")
  Error.stackTraceLimit = 30
  const names = new Error().stack as unknown as ReadonlyArray<string>
  Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  return names.filter((name) => name && name !== names[0] && !passesOn.test(name))
}

interface ReadSetting {
  readonly root: string
  /** The process is a dev server, whose plug-ins read sources too. */
  readonly isCompiler: boolean
  /** Those that the process has loaded so far. */
  readonly packages: ReadonlySet<string>
}

/** Who may keep what is being read; nothing when it is read to be compiled. */
const keepersOf = (path: string, { root, isCompiler, packages }: ReadSetting): Array<string> | undefined => {
  const stack = callers()
  const [reader = ""] = stack
  if (reader === "node:internal/fs/streams") return []
  const name = packageOf(reader)
  // A page built ahead is kept under its own route, except for the error pages.
  if (name === "next" && prerenderedFile.test(path)) return /\/(_[^/]*|404|500)\.\w+$/.test(path) ? [name] : []
  const isLoader = reader.startsWith("node:internal/")
  if (isLoader && !path.endsWith(".json")) return undefined
  if ((name || isLoader) && sourceFile.test(path)) return undefined
  const own = stack.flatMap((frame) => {
    const file = fileOf(frame)
    return file ? [repositoryPath(root, file)].filter(isOwnPath) : frame.startsWith("webpack-internal:") ? frame : []
  })
  // Inside an app's own server too, Vite searches for entries through other packages.
  const isPlugIn = (isCompiler && own.length === 0) || (path.endsWith("/") && packages.has("vite"))
  if (name && (isPlugIn || compilers.test(name))) return path.endsWith(".html") ? [] : undefined
  // A cache is in the code that reads, or in its caller.
  return [...new Set([name ?? [], own].flat())].slice(0, 2)
}

/** Notes the repository's files that a server reads as data, and for which requests. */
export const watchServerReads = (setting: ReadSetting, timeline: Timeline, log: ProbeLog): void => {
  const { inFlight, causes } = timeline
  const naming = (path: string) =>
    [...inFlight].flatMap(([cause, url]) => (posix.basename(url) === encodeURI(posix.basename(path)) ? cause : []))
  const requestsFor = (path: string) => {
    if (inFlight.has(causes.current)) return [causes.current]
    const named = naming(path)
    return named.length > 0 ? named : [...inFlight.keys()]
  }
  const onRead = log.guard(({ path: absolute, kind, call }: Read) => {
    if (absolute.includes("node_modules")) return
    const path = repositoryPath(setting.root, absolute) + (kind === "folder" ? "/" : "")
    // A stream that a package opens, or that a URL names, is a response. The app's other streams may fill a cache.
    if (call === "createReadStream" && (naming(path).length > 0 || packageOf(callers()[0] ?? ""))) return
    const keepers = isOwnPath(path) ? keepersOf(path, setting) : undefined
    if (keepers) timeline.noteRead({ path, keepers, requests: requestsFor(path).flatMap((it) => it.number ?? []) })
  })
  // A stream opens its file on a later tick, when its caller is no longer on the stack.
  around<Array<unknown>, unknown>(fs, "createReadStream", (create, args) => {
    if (typeof args[0] === "string") onRead({ path: resolve(args[0]), kind: "file", call: "createReadStream" })
    return create(...args)
  })
  traceReads(onRead)
}
