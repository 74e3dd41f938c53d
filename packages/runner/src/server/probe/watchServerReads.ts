import { posix } from "node:path"
import { isOwnPath, type Read, repositoryPath, traceReads } from "@vera/catalog/inside"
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
  if (name && (isCompiler || compilers.test(name))) return path.endsWith(".html") ? [] : undefined
  // Inside an app's own server, Vite searches for entries through other packages.
  if (name && path.endsWith("/") && packages.has("vite")) return undefined
  const own = stack.flatMap((frame) => {
    const file = fileOf(frame)
    return file ? [repositoryPath(root, file)].filter(isOwnPath) : frame.startsWith("webpack-internal:") ? frame : []
  })
  // A cache is in the code that reads, or in its caller.
  return [...new Set([name ?? [], own].flat())].slice(0, 2)
}

/** Notes the repository's files that a server reads as data, and for which requests. */
export const watchServerReads = (setting: ReadSetting, timeline: Timeline, log: ProbeLog): void => {
  const requestsFor = (path: string) => {
    const { inFlight, causes } = timeline
    if (inFlight.has(causes.current)) return [causes.current]
    const named = [...inFlight].filter(([, url]) => posix.basename(url) === encodeURI(posix.basename(path)))
    return named.length > 0 ? named.map(([cause]) => cause) : [...inFlight.keys()]
  }
  traceReads(
    log.guard(({ path: absolute, kind }: Read) => {
      if (absolute.includes("node_modules")) return
      const path = repositoryPath(setting.root, absolute) + (kind === "folder" ? "/" : "")
      const keepers = isOwnPath(path) ? keepersOf(path, setting) : undefined
      if (keepers) timeline.noteRead({ path, keepers, requests: requestsFor(path).flatMap((it) => it.number ?? []) })
    })
  )
}
