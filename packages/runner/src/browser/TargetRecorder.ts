import type { Debugger, Profiler } from "node:inspector"
import { type Channel, pageChannels } from "../channel/Facts.ts"
import { bareUrl } from "../inside/traffic.ts"
import { within } from "../inside/within.ts"
import type { CdpMessage, CdpTap } from "./CdpTap.ts"
import type { ContextRecorder } from "./ContextRecorder.ts"
import {
  bindingName,
  canarySource,
  type DomFact,
  observerSource,
  observerUrl,
  sweepName,
  worldName
} from "./observeDom.ts"
import type { Scripts } from "./Scripts.ts"
import { hasRunTopLevel, isPlain, ServedScripts } from "./ServedScripts.ts"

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

interface Navigated {
  readonly loaderId?: string
  readonly errorText?: string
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

const pageTimeoutMs = 5000
const workerTimeoutMs = 1000
const coverageOptions = { callCount: true, detailed: false }

const markUrl = "__vera_mark"
/** Code from `evaluate`, `addInitScript` and `new Function` has no name, or one of Playwright's. */
const toolUrl = new RegExp(`^(__playwright|${markUrl}|chrome|devtools|extensions)`)

const isOtherOrigin = (from: string, to: string) =>
  from.startsWith("http") && to.startsWith("http") && URL.parse(from)?.origin !== URL.parse(to)?.origin

/** Records one page, out-of-process frame or worker. */
export class TargetRecorder {
  readonly isDocument: boolean
  readonly context: ContextRecorder
  readonly info: TargetInfo
  /** Playwright attaches to this target's own workers. */
  hasAutoAttach = false
  /** Present while the page does without the debugger. */
  served: ServedScripts | undefined
  private readonly setting: TargetSetting
  /** The keys of the scripts of the current document. */
  private readonly loaded = new Set<string>()
  /** A worker's scripts whose top level no take has shown. It may have run before counting began. */
  private readonly uncounted = new Set<string>()
  private readonly observerIds = new Set<string>()
  /** The execution context of the observer, by frame. */
  private readonly worlds = new Map<string, string>()
  private url: string
  /** The counts were taken as the document was about to go. */
  private isSaved = false
  /** Resolves when what a script ran after it began a navigation is accounted for. */
  private leaving: Promise<unknown> | undefined
  /** Resolves when the present pause ends. */
  private pause: Promise<void> | undefined
  private endPause = () => {}
  private markCount = 0
  private readonly seenMarks = new Set<string>()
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
    const others = [...this.context.targets].filter((it) => it !== this && it.isDocument)
    if (this.isDocument && others.length === 0 && this.setting.scripts.arePlain) this.leaveDebugger()
    else void this.send("Debugger.enable")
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
    if (this.isDocument) for (const other of others) other.useDebugger()
    void this.send("Profiler.startPreciseCoverage", coverageOptions)
  }

  /** V8 keeps no compiled code from one document to the next while a debugger is attached. */
  private leaveDebugger() {
    const { scripts } = this.setting
    this.served = new ServedScripts({
      scripts,
      context: this.context,
      send: (method, params) => this.send(method, params),
      ownerUrl: () => this.url,
      onLoaded: (key) => this.noteLoaded(key),
      onUnknown: () => {
        scripts.arePlain = false
        this.addGap(["browser"], "lost-page")
      }
    })
  }

  private useDebugger() {
    if (!this.served) return
    // The debugger does not list code that V8 kept from an earlier document.
    this.context.formerlyServed = this.served
    this.served = undefined
    void this.send("Debugger.enable")
  }

  /**
   * Ends a test in a page that has turned blank and will serve another. It brings the facts up to date, and does
   * without the debugger from now on if the app's scripts allow that.
   */
  async rest(): Promise<boolean> {
    const { scripts } = this.setting
    const [isTaken] = await Promise.all([this.take(), this.leaving])
    if (!isTaken) this.assumeAllRan()
    this.loaded.clear()
    this.served?.forget()
    if (!this.served && this.context.facts.get("loaded").size > 0) scripts.arePlain ??= true
    if (!scripts.arePlain) this.useDebugger()
    else if (!this.served) {
      void this.send("Debugger.disable")
      this.leaveDebugger()
    }
    return isTaken
  }

  /** Prepares for a navigation that Playwright asks for, and resolves when that may begin. */
  beforeNavigation(command: CdpMessage<{ url?: string; frameId?: string }>): Promise<unknown> | undefined {
    if (!this.hasScripts) return undefined
    const { url, frameId = this.info.targetId } = command.params
    for (const id of this.worlds.keys()) if (id !== frameId) this.sweep(id)
    // A script may begin a navigation of its own meanwhile. Chromium crashes if the first commits during that pause.
    this.sweep(frameId, 1)
    this.setting.tap.overhear<Navigated>(command, (it) => {
      if (!it?.loaderId || it.errorText) this.sweep(frameId, Infinity)
    })
    // A script's navigation that is paused would begin after this one, and cancel it.
    if (!this.served) return this.pause
    // Without the debugger's pause, the counts are taken before any navigation that may lose them.
    if (url === undefined) return this.take()
    return URL.parse(url)?.origin === URL.parse(this.url)?.origin ? undefined : this.take({ isLeaving: true })
  }

  /** Moves V8's counts into the context's facts. Resolves to whether it could. */
  private async take({ isLeaving = false } = {}): Promise<boolean> {
    if (this.isMute || this.isHandedOver) return false
    return (await within(this.isDocument ? pageTimeoutMs : workerTimeoutMs, this.readCounts(isLeaving))) ?? false
  }

  private async readCounts(isLeaving: boolean) {
    const { served, context } = this
    const taking = this.send<Profiler.TakePreciseCoverageReturnType>("Profiler.takePreciseCoverage")
    const staysAt = served && !isLeaving && this.url.startsWith("http") ? this.url : undefined
    if (staysAt) void this.send("Runtime.evaluate", { expression: canarySource })
    const taken = await taking
    if (served && taken) {
      const isWhole = served.isWhole(taken.result)
      if (staysAt) served.expectCanary(staysAt)
      await served.settled()
      if (!isWhole) {
        this.setting.scripts.arePlain = false
        this.creditAll()
      }
    }
    for (const script of taken?.result ?? []) {
      if (script.url.startsWith(markUrl)) this.seenMarks.add(script.url)
      if (!script.url || script.url === observerUrl || toolUrl.test(script.url)) continue
      const id = `${script.scriptId} ${script.url}`
      const key = served?.keyOf(script) ?? context.scriptKeys.get(id) ?? context.formerlyServed?.keyOf(script)
      if (!key) continue
      context.scriptKeys.set(id, key)
      if (hasRunTopLevel(script)) this.uncounted.delete(key)
      this.setting.scripts.noteRan(context.facts, key, script.functions)
    }
    return taken !== undefined
  }

  /** Has the observer of one frame, or of each, catch up, and limits how often it may pause from now on. */
  private sweep(frameId?: string, mostPauses?: number): void {
    for (const [id, uniqueContextId] of this.worlds)
      if (!this.isMute && id === (frameId ?? id))
        void this.send("Runtime.evaluate", { expression: `${sweepName}(${mostPauses ?? ""})`, uniqueContextId })
  }

  /** Brings the context's facts up to date with this target. */
  async settle(): Promise<void> {
    this.sweep()
    if (this.leaving) await this.leaving
    // A worker's events come by a way of their own, so news of its scripts may still be under way.
    if (this.isDocument && !this.hasScripts && !this.served) return
    if (!(await this.take()) && !this.isSaved) this.assumeAllRan()
    this.creditAll(this.uncounted)
  }

  /** As `settle`, just before Playwright closes or reloads the target. */
  async save(): Promise<void> {
    await this.settle()
    this.isSaved = true
  }

  /** The counts are lost but the scripts are known, so crediting all of their code leaves nothing out. */
  private creditAll(keys: Iterable<string> = this.loaded) {
    for (const key of keys) this.context.facts.add("ran", `${key} *`)
  }

  private assumeAllRan() {
    this.creditAll()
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
        if (this.served) this.served.expectCanary(frame.url)
        else this.leave()
        // Only the debugger's pause saves the counts of a page that goes to another site by itself.
        if (this.info.type === "page" && isOtherOrigin(this.url, frame.url) && !this.served)
          this.setting.scripts.arePlain = false
        this.isSaved = false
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
    if ((!url && !sourceMapURL) || toolUrl.test(url)) return
    const { network, facts } = this.context
    const ownerUrl = this.url
    const isInline = !hasSourceURL && (startLine > 0 || startColumn > 0 || (this.isDocument && url === ownerUrl))
    if (this.info.type === "page" && !isPlain(parsed, isInline)) this.setting.scripts.arePlain = false
    const key = this.setting.scripts.announce(url, hash, async () => {
      const source = await this.send<Debugger.GetScriptSourceReturnType>("Debugger.getScriptSource", { scriptId })
      const isEvaluated = !url || Boolean(hasSourceURL) || url.startsWith("blob:")
      const from = isEvaluated && !url.startsWith("http") ? ownerUrl : url
      return {
        url,
        ownerUrl,
        isInline,
        isFromVisited: facts.get("visited").has(URL.parse(from)?.origin ?? ""),
        text: source?.scriptSource,
        mapUrl: network.mapUrlOf(url) ?? (sourceMapURL || undefined),
        headers: network.headersFor(from)
      }
    })
    this.context.scriptKeys.set(`${scriptId} ${url}`, key)
    if (!this.isDocument) this.uncounted.add(key)
    this.noteLoaded(key)
  }

  private noteLoaded(key: string) {
    this.loaded.add(key)
    this.context.facts.add("loaded", key)
  }

  private async onPause({ callFrames }: Debugger.PausedEventDataType) {
    const [top] = callFrames
    // Any other pause is a `debugger` statement of the app's.
    if (!this.observerIds.has(top?.location.scriptId ?? "") || !this.hasScripts)
      return void this.send("Debugger.resume")
    const isMidScript = callFrames.some((frame) => !this.observerIds.has(frame.location.scriptId))
    this.pause = new Promise((end) => {
      this.endPause = end
    })
    // On its way to another document, this target may enter a neighbour's process and wipe the counts there.
    const [isTaken] = await Promise.all([this, ...this.context.neighboursOf(this)].map((it) => it.take()))
    this.isSaved = isTaken === true
    if (!isMidScript) return void Promise.all([this.resume(), this.take()])
    this.leaving = Promise.all([this.leaving, this.takeRestOfScript()])
  }

  private async resume() {
    const { endPause } = this
    await within(pageTimeoutMs, this.send("Debugger.resume"))
    endPause()
  }

  /**
   * A take after the resume waits for the current task to end, and so catches the code after `location.href = …`. But
   * Chromium holds it back if the navigation has begun, and another site or opener policy then drops the counts. A mark
   * that runs in the pause shows whether they were kept.
   */
  private async takeRestOfScript() {
    const [loaded, mark] = [[...this.loaded], `${markUrl}${++this.markCount}`]
    await within(pageTimeoutMs, this.send("Runtime.evaluate", { expression: `(() => {})()\n//# sourceURL=${mark}` }))
    await this.resume()
    await this.take()
    if (!this.seenMarks.delete(mark)) this.creditAll(loaded)
  }
}
