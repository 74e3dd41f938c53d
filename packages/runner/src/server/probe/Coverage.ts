import { statSync } from "node:fs"
import type { Debugger, Profiler, Session } from "node:inspector"
import Module from "node:module"
import { isAbsolute } from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { isOwnPath, repositoryPath } from "@vera/catalog/inside"
import { Scripts, scriptKey } from "../../browser/Scripts.ts"
import type { Facts } from "../../channel/Facts.ts"
import { around } from "../../inside/onAssign.ts"
import { packageOf, toolConfig, vendoredTool } from "../tooling.ts"
import type { ProbeLog } from "./ProbeLog.ts"

/** The file that a script's name or a stack frame stands for. */
export const fileOf = (name: string): string | undefined => {
  if (name.startsWith("file:")) return URL.canParse(name) ? fileURLToPath(name) : undefined
  return isAbsolute(name) ? name.replace(/\?.*/s, "") : undefined
}

const isSameRange = (a: Profiler.FunctionCoverage, b: Profiler.FunctionCoverage | undefined) =>
  a.ranges[0]?.startOffset === b?.ranges[0]?.startOffset && a.ranges[0]?.endOffset === b?.ranges[0]?.endOffset

/** A CommonJS module is a function inside a script of the same extent. */
const withoutWrapper = (functions: ReadonlyArray<Profiler.FunctionCoverage>) =>
  functions.filter((it, at) => !(at === 0 && isSameRange(it, functions[1]) && functions[1]?.ranges[0]?.count))

/**
 * Logs the scripts that V8 compiles, and has it note which functions run from the first of the repository's on.
 *
 * V8 can flag each function once, which leaves its optimiser on, or count calls, which turns it off. Only counts
 * can be taken again and again, so only a process that serves requests pays for them.
 */
export class Coverage {
  mode: "off" | "once" | "counts" = "off"
  readonly packages = new Set<string>()
  private readonly root: string
  private readonly log: ProbeLog
  private readonly onOwnCode: () => void
  private readonly session: Session
  private readonly scripts: Scripts
  private readonly keys = new Map<string, string>()
  /** The repository file or package of each script. */
  private readonly units = new Map<string, string>()
  /** Entries wait here until the process proves to be part of the app. */
  private held: Array<() => void> | undefined = []
  private isReplaying = false
  private isServing = false

  constructor(root: string, log: ProbeLog, onOwnCode: () => void) {
    this.root = root
    this.log = log
    this.onOwnCode = onOwnCode
    this.scripts = new Scripts({ send: (message) => log.write(message), flush: async () => {} })
    this.session = new (process.getBuiltinModule("node:inspector").Session)()
  }

  /** A session on its own thread answers before `post` returns. */
  private ask<Result>(method: string, params: object = {}): Result {
    let answer: { error: Error | null; result: unknown } | undefined
    this.session.post(method, params, (error, result) => {
      answer = { error, result }
    })
    if (!answer || answer.error) throw new Error(`${method} failed.`, { cause: answer?.error })
    return answer.result as Result
  }

  watch(): void {
    this.session.connect()
    this.session.on(
      "Debugger.scriptParsed",
      this.log.guard(({ params }) => this.onScript(params))
    )
    this.isReplaying = true
    this.ask("Debugger.enable", { maxScriptsCacheSize: 0 })
    this.isReplaying = false
    this.ask("Debugger.setSkipAllPauses", { skip: true })
    // V8 does not list the idle functions of a CommonJS module that it compiled before the start.
    const prepare = this.log.guard((file: string) => this.mode === "off" && this.isAppFile(file) && this.start())
    around<[string, string], unknown>(Module.prototype, "_compile", (compile, args) => {
      prepare(args[1])
      return compile(...args)
    })
  }

  /** Starts to log what has been held back. */
  release(): void {
    for (const write of this.held ?? []) write()
    this.held = undefined
  }

  /** Call it straight after a take, as V8 forgets what it has noted. */
  serve(): void {
    if (this.isServing) return
    this.isServing = true
    if (this.mode === "once") this.start()
  }

  private isAppFile(file: string) {
    const path = repositoryPath(this.root, file)
    return isAbsolute(file) && isOwnPath(path) && !vendoredTool.test(path) && !toolConfig.test(path)
  }

  private start() {
    // V8 has one set of counts, and a coverage tool that is already taking them would lose its own.
    if (process.env.NODE_V8_COVERAGE) return
    this.mode = this.isServing ? "counts" : "once"
    this.ask("Profiler.enable")
    this.ask("Profiler.startPreciseCoverage", { callCount: this.isServing, detailed: false })
  }

  private textOf(scriptId: string) {
    return this.ask<{ scriptSource: string }>("Debugger.getScriptSource", { scriptId }).scriptSource
  }

  private whenReleased(write: () => void) {
    if (this.held) this.held.push(write)
    else write()
  }

  private onScript(script: Debugger.ScriptParsedEventDataType) {
    const { scriptId, sourceMapURL } = script
    // V8 drops a `sourceURL` that holds a space, as Vite's do when the repository's path has one.
    const url = script.url || (sourceMapURL && /^\/\/# sourceURL=(.*)$/m.exec(this.textOf(scriptId))?.[1]) || ""
    const file = fileOf(url)
    if (file === __filename || (!file && !url.startsWith("webpack-internal:"))) return
    const name = packageOf(url)
    if (name && !name.startsWith(".")) {
      this.units.set(scriptId, name)
      if (!this.packages.has(name)) this.whenReleased(() => this.log.write({ type: "package", name }))
      this.packages.add(name)
      return
    }
    // A tool's configuration is no reason to slow the tool, but the files that it bundles may answer requests.
    if (file && toolConfig.test(file)) return this.whenReleased(this.describe({ ...script, url }, file, false))
    if (file && !this.isAppFile(file)) return
    if (!this.isReplaying && this.mode === "off") this.start()
    this.onOwnCode()
    this.units.set(scriptId, file ? repositoryPath(this.root, file) : url)
    this.describe({ ...script, url }, file, !this.isReplaying && this.mode !== "off")()
  }

  private describe(script: Debugger.ScriptParsedEventDataType, file: string | undefined, isMeasured: boolean) {
    const { scriptId, sourceMapURL, hash } = script
    const url = file ? pathToFileURL(file).href : script.url
    const key = scriptKey(url, hash)
    const text = this.textOf(scriptId)
    if (isMeasured) this.keys.set(scriptId, key)
    return () => {
      const isInline = sourceMapURL?.startsWith("data:")
      const beside = file && !isInline ? fileOf(URL.parse(sourceMapURL || `${url}.map`, url)?.href ?? "") : undefined
      const copy = beside && this.log.keep(beside)
      const mapUrl = isInline ? sourceMapURL : copy && pathToFileURL(copy).href
      const mapBase = (copy ? beside : (file ?? url)).replaceAll("\\", "/")
      const builtAtMs = (copy && statSync(beside, { throwIfNoEntry: false })?.mtimeMs) || Date.now()
      this.log.write({ type: "compiled", script: { key, url, text, mapUrl, mapBase, builtAtMs, isMeasured } })
    }
  }

  /** Adds the functions that ran since the last take to `facts`, and gives the files and packages that ran. */
  take(facts: Facts): Set<string> {
    const active = new Set<string>()
    if (this.mode === "off") return active
    for (const { scriptId, functions } of this.ask<Profiler.TakePreciseCoverageReturnType>(
      "Profiler.takePreciseCoverage"
    ).result) {
      const [unit, key] = [this.units.get(scriptId), this.keys.get(scriptId)]
      if (unit) active.add(unit)
      if (key) this.scripts.noteRan(facts, key, withoutWrapper(functions))
    }
    return active
  }
}
