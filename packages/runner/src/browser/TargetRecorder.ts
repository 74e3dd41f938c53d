import type { Debugger, Profiler } from "node:inspector"
import { type Channel, pageChannels } from "../channel/Facts.ts"
import { bareUrl } from "../inside/traffic.ts"
import type { CdpMessage, CdpTap } from "./CdpTap.ts"
import type { ContextRecorder } from "./ContextRecorder.ts"
import { bindingName, type DomFact, observerSource, observerUrl, sweepName, worldName } from "./observeDom.ts"
import type { Scripts } from "./Scripts.ts"

export interface TargetInfo {
  readonly targetId: string
  readonly type: string
  readonly url: string
  readonly openerId?: string
  readonly browserContextId?: string
}

export interface TargetSetting {
  readonly tap: CdpTap
  readonly scripts: Scripts
  readonly context: ContextRecorder
  readonly sessionId: string
  readonly info: TargetInfo
}

export const targetEvents = [
  "Debugger.scriptParsed",
  "Debugger.scriptFailedToParse",
  "Debugger.paused",
  "Debugger.resumed",
  "Runtime.bindingCalled",
  "Runtime.executionContextCreated",
  "Page.frameNavigated",
  "Page.javascriptDialogOpening",
  "Page.javascriptDialogClosed",
  "Inspector.targetCrashed",
  "Inspector.targetReloadedAfterCrash"
]

/** Taken now, so that fake timers in a test cannot stall recording. */
const { setTimeout, clearTimeout } = globalThis
const pageTimeoutMs = 5000
const workerTimeoutMs = 1000
const coverageOptions = { callCount: true, detailed: false }

const within = <A>(timeoutMs: number, promise: Promise<A>) =>
  new Promise<A | undefined>((resume) => {
    const timer = setTimeout(() => resume(undefined), timeoutMs)
    void promise.then(resume).finally(() => clearTimeout(timer))
  })

/** Records one page, out-of-process frame or worker. */
export class TargetRecorder {
  readonly isDocument: boolean
  readonly context: ContextRecorder
  readonly info: TargetInfo
  /** Playwright attaches to this target's own workers. */
  hasAutoAttach = false
  private readonly setting: TargetSetting
  /** The keys of the scripts of the current document. */
  private readonly loaded = new Set<string>()
  private readonly observerIds = new Set<string>()
  /** The execution context of the observer, by frame. */
  private readonly worlds = new Map<string, string>()
  private url: string
  /** The counts were taken as the document was about to go. */
  private isSaved = false
  /** It has crashed, stopped or opened a dialog, and will not answer. */
  private isMute = false
  /** The test drives the profiler or the debugger itself. */
  private isHandedOver = false

  constructor(setting: TargetSetting) {
    this.setting = setting
    this.context = setting.context
    this.info = setting.info
    this.url = setting.info.url
    this.isDocument = setting.info.type === "page" || setting.info.type === "iframe"
  }

  get hasScripts(): boolean {
    return this.loaded.size > 0
  }

  private send<Result = object>(method: string, params?: object) {
    return this.setting.tap.send<Result>(this.setting.sessionId, method, params)
  }

  /** Resolves when the target may run. Nothing waits for an answer, as a target that is held back gives none. */
  async start(): Promise<void> {
    void this.send("Debugger.enable")
    void this.send("Profiler.enable")
    if (this.isDocument) {
      void this.send("Page.addScriptToEvaluateOnNewDocument", {
        source: observerSource,
        worldName,
        runImmediately: true
      })
    } else {
      void this.send("Network.enable")
      void this.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true })
    }
    // Starting coverage wipes the counts of the whole process, which a popup or frame may share.
    const neighbours = this.info.openerId || this.info.type === "iframe" ? this.context.neighboursOf(this) : []
    if (neighbours.length > 0) await Promise.all(neighbours.map((it) => it.take()))
    void this.send("Profiler.startPreciseCoverage", coverageOptions)
  }

  /** Moves V8's counts into the context's facts. Resolves to whether it could. */
  private async take(): Promise<boolean> {
    if (this.isMute || this.isHandedOver) return false
    const taking = this.send<Profiler.TakePreciseCoverageReturnType>("Profiler.takePreciseCoverage").then((taken) => {
      for (const { scriptId, url, functions } of taken?.result ?? []) {
        const key = this.context.scriptKeys.get(`${scriptId} ${url}`)
        if (key) this.setting.scripts.noteRan(this.context.facts, key, functions)
      }
      return taken !== undefined
    })
    return (await within(this.isDocument ? pageTimeoutMs : workerTimeoutMs, taking)) ?? false
  }

  /** Has the observer of one frame, or of each, catch up. */
  sweep(frameId?: string): void {
    for (const [id, uniqueContextId] of this.worlds)
      if (!this.isMute && id === (frameId ?? id))
        void this.send("Runtime.evaluate", { expression: `${sweepName}()`, uniqueContextId })
  }

  /** Brings the context's facts up to date with this target. */
  async settle(): Promise<void> {
    this.sweep()
    if (!this.hasScripts) return
    if (!(await this.take()) && !this.isSaved) this.assumeAllRan()
  }

  /** As `settle`, just before Playwright closes or reloads the target. */
  async save(): Promise<void> {
    await this.settle()
    this.isSaved = true
  }

  /** The counts are lost but the scripts are known, so crediting all of their code leaves nothing out. */
  private assumeAllRan() {
    for (const key of this.loaded) this.context.facts.add("ran", `${key} *`)
    if (this.info.type === "page" && this.hasScripts && !this.isHandedOver) this.addGap(["browser"], "lost-page")
  }

  private addGap(channels: ReadonlyArray<Channel>, kind: "lost-page" | "too-large"): void {
    this.context.facts.addGap(channels, { kind, subject: bareUrl(this.url) })
  }

  /** Leaves the counts to a test that collects coverage itself: each take would reset them. */
  handOver(): void {
    if (this.isHandedOver) return
    this.isHandedOver = true
    this.addGap(["browser"], "lost-page")
    // Enabling the debugger again then lists the scripts so far, as the test expects.
    void this.send("Debugger.disable")
  }

  /** With JavaScript off, the observer does not run either. */
  blindDom(): void {
    this.addGap(["styleHooks", "texts"], "lost-page")
  }

  /** The document or the whole target is gone. */
  leave(): void {
    if (!this.isSaved) this.assumeAllRan()
    const hadScripts = this.hasScripts
    this.loaded.clear()
    this.isSaved = false
    if (!hadScripts) return
    // A target that leaves a process turns coverage off for all of it.
    for (const neighbour of this.context.neighboursOf(this)) {
      if (neighbour.isSaved || neighbour.isHandedOver) continue
      void neighbour.take()
      void neighbour.send("Profiler.startPreciseCoverage", coverageOptions)
    }
  }

  /** Returns whether Playwright gets the event too. */
  onEvent({ method, params }: CdpMessage): boolean {
    if (method?.startsWith("Debugger.")) {
      if (this.isHandedOver) return true
      if (method === "Debugger.scriptParsed") this.onScript(params as Debugger.ScriptParsedEventDataType)
      if (method === "Debugger.paused") void this.onPause(params as Debugger.PausedEventDataType)
      return false
    }
    switch (method) {
      case "Runtime.bindingCalled": {
        const { name, payload } = params as { name: string; payload: string }
        if (name === bindingName) this.onDomFacts(JSON.parse(payload))
        return name !== bindingName
      }
      case "Runtime.executionContextCreated": {
        const { context } = params as { context: { name: string; uniqueId: string; auxData: { frameId: string } } }
        if (context.name !== worldName) break
        // Before Playwright's `Runtime.enable`, which this event follows, a binding misses the worlds that exist.
        if (this.worlds.size === 0)
          void this.send("Runtime.addBinding", { name: bindingName, executionContextName: worldName })
        this.worlds.set(context.auxData.frameId, context.uniqueId)
        return false
      }
      case "Page.frameNavigated": {
        const { frame } = params as { frame: { id: string; url: string } }
        // A popup or frame keeps its window when its first, blank document is replaced, so no new observer starts.
        this.sweep(frame.id)
        if (frame.id !== this.info.targetId) break
        this.leave()
        this.url = frame.url
        this.isMute = false
        break
      }
      case "Inspector.targetCrashed":
        if (this.isDocument) this.addGap(pageChannels, "lost-page")
        if (!this.isSaved) this.assumeAllRan()
        this.isMute = true
        break
      default:
        this.isMute = method === "Page.javascriptDialogOpening"
    }
    return true
  }

  private onDomFacts(seen: ReadonlyArray<DomFact>) {
    for (const [kind, value] of seen) {
      if (kind === "overflow") this.addGap([value === "styleHook" ? "styleHooks" : "texts"], "too-large")
      else this.context.facts.add(kind, value)
    }
  }

  private onScript(parsed: Debugger.ScriptParsedEventDataType) {
    const { scriptId, url, hash, sourceMapURL, hasSourceURL, startLine, startColumn } = parsed
    if (url === observerUrl) return void this.observerIds.add(scriptId)
    // Code from `evaluate`, `addInitScript` and `new Function` has no name, or one of Playwright's.
    if ((!url && !sourceMapURL) || /^(__playwright|chrome|devtools|extensions)/.test(url)) return
    const { network, facts } = this.context
    const ownerUrl = this.url
    const key = this.setting.scripts.announce(url, hash, async () => {
      const source = await this.send<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId })
      const isEvaluated = !url || Boolean(hasSourceURL) || url.startsWith("blob:")
      const from = isEvaluated && !url.startsWith("http") ? ownerUrl : url
      return {
        url,
        ownerUrl,
        isInline: !hasSourceURL && (startLine > 0 || startColumn > 0 || (this.isDocument && url === ownerUrl)),
        isFromVisited: facts.get("visited").has(URL.parse(from)?.origin ?? ""),
        text: source?.scriptSource,
        mapUrl: network.mapUrlOf(url) ?? (sourceMapURL || undefined),
        headers: network.headersFor(from)
      }
    })
    this.context.scriptKeys.set(`${scriptId} ${url}`, key)
    this.loaded.add(key)
    facts.add("loaded", key)
  }

  private async onPause({ callFrames: [top] }: Debugger.PausedEventDataType) {
    // Any other pause is a `debugger` statement of the app's.
    if (!this.observerIds.has(top?.location.scriptId ?? "") || !this.hasScripts)
      return void this.send("Debugger.resume")
    // On its way to another document, this target may enter a neighbour's process and wipe the counts there.
    const [isTaken] = await Promise.all([this, ...this.context.neighboursOf(this)].map((it) => it.take()))
    this.isSaved = isTaken === true
    void this.send("Debugger.resume")
    // This one is answered once the current task is over, and catches the code after `location.href = …`.
    void this.take()
  }
}
