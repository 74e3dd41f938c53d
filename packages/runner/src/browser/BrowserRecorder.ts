import type { Runtime } from "node:inspector"
import { Facts } from "../channel/Facts.ts"
import type { CdpMessage, CdpTap, TapListener } from "./CdpTap.ts"
import { ContextRecorder } from "./ContextRecorder.ts"
import { networkEvents } from "./NetworkRecorder.ts"
import type { Scripts } from "./Scripts.ts"
import { type TargetInfo, TargetRecorder, targetEvents } from "./TargetRecorder.ts"

export interface BrowserSetting {
  readonly scripts: Scripts
  /** Is told of each new context, and what it returns, of that context's end. */
  readonly adopt: (context: ContextRecorder) => () => void
  readonly onUpload?: (path: string) => void
}

interface CommandParams {
  readonly browserContextId?: string
  readonly targetId?: string
  readonly url?: string
  readonly files?: ReadonlyArray<string>
  readonly value?: boolean
}

const commands = [
  "Browser.close",
  "Debugger.enable",
  "DOM.setFileInputFiles",
  "Emulation.setScriptExecutionDisabled",
  "Page.close",
  "Page.navigate",
  "Page.navigateToHistoryEntry",
  "Page.reload",
  "Profiler.enable",
  "Runtime.runIfWaitingForDebugger",
  "Target.closeTarget",
  "Target.createBrowserContext",
  "Target.disposeBrowserContext",
  "Target.setAutoAttach"
]

/** Records every context of one Chromium. */
export class BrowserRecorder implements TapListener {
  readonly methods = new Set([
    ...commands,
    ...networkEvents,
    ...targetEvents,
    "Network.loadingFinished",
    "Runtime.exceptionThrown",
    "Target.attachedToTarget",
    "Target.detachedFromTarget"
  ])
  private readonly setting: BrowserSetting
  private readonly tap: CdpTap
  private readonly contexts = new Map<string, { recorder: ContextRecorder; release: () => void }>()
  private readonly targets = new Map<string, TargetRecorder>()
  private readonly starting = new Map<string, Promise<void>>()
  private readonly reused = new Set<ContextRecorder>()
  private isReusing = false

  constructor(tap: CdpTap, setting: BrowserSetting) {
    this.setting = setting
    this.tap = tap
    tap.listeners.push(this)
  }

  /** Under `reuseContext` Playwright wipes one context between tests, so no test inherits from the one before. */
  async reuse<A>(createOrReset: () => Promise<A>): Promise<A> {
    for (const context of this.reused) context.facts = new Facts()
    this.isReusing = true
    return createOrReset().finally(() => {
      this.isReusing = false
    })
  }

  private context(id: string): ContextRecorder {
    const known = this.contexts.get(id)
    if (known) return known.recorder
    const recorder = new ContextRecorder()
    this.contexts.set(id, { recorder, release: this.setting.adopt(recorder) })
    return recorder
  }

  private async save(targets: Iterable<TargetRecorder>) {
    await Promise.all([...targets].map((target) => target.save()))
    await this.setting.scripts.delivered()
  }

  onCommand(command: CdpMessage): Promise<unknown> | undefined {
    const { method, sessionId = "" } = command
    const params = (command.params ?? {}) as CommandParams
    const target = this.targets.get(sessionId)
    switch (method) {
      case "Runtime.runIfWaitingForDebugger":
        return this.starting.get(sessionId)
      case "Browser.close":
        return this.save(this.targets.values())
      case "Target.disposeBrowserContext": {
        const context = this.contexts.get(params.browserContextId ?? "")
        context?.release()
        this.tap.overhear(command, () => this.contexts.delete(params.browserContextId ?? ""))
        return context && this.save(context.recorder.targets)
      }
      case "Page.close":
      case "Target.closeTarget": {
        const page = target ?? [...this.targets.values()].find((it) => it.info.targetId === params.targetId)
        return page && Promise.all([this.save([page]), page.context.settle()])
      }
      case "Target.createBrowserContext":
        if (this.isReusing)
          this.tap.overhear<CommandParams>(command, (it) => this.reused.add(this.context(it?.browserContextId ?? "")))
        break
      case "Target.setAutoAttach":
        if (target) target.hasAutoAttach = true
        break
      // Chromium skips every pause during a reload.
      case "Page.reload":
        return target?.save()
      case "Page.navigate":
        if (params.url?.startsWith("http")) target?.context.facts.add("visited", URL.parse(params.url)?.origin ?? "")
        return target?.beforeNavigation({ ...command, params })
      case "Page.navigateToHistoryEntry":
        return target?.beforeNavigation({ ...command, params })
      case "DOM.setFileInputFiles":
        for (const file of params.files ?? []) this.setting.onUpload?.(file)
        break
      case "Emulation.setScriptExecutionDisabled":
        if (params.value) target?.blindDom()
        break
      default:
        target?.handOver()
    }
    return undefined
  }

  onEvent(event: CdpMessage): boolean {
    const target = this.targets.get(event.sessionId ?? "")
    if (event.method === "Target.attachedToTarget") return this.onAttach(event, target)
    if (event.method === "Target.detachedFromTarget") {
      const { sessionId } = event.params as { sessionId: string }
      this.onDetach(sessionId)
      return !this.tap.privateSessions.delete(sessionId)
    }
    if (event.method === "Runtime.exceptionThrown") {
      const { exception, text } = (event.params as Runtime.ExceptionThrownEventDataType).exceptionDetails
      target?.context.facts.add(
        "threw",
        `${exception?.description ?? exception?.value ?? text}`.replace(/\n +at .*/s, "")
      )
      return true
    }
    if (!event.method?.startsWith("Network.")) return target?.onEvent(event) ?? true
    if (event.method !== "Network.loadingFinished") target?.context.network.onEvent(event)
    target?.served?.onEvent(event)
    return true
  }

  private onAttach(event: CdpMessage, parent: TargetRecorder | undefined): boolean {
    const { sessionId, targetInfo: info } = event.params as { sessionId: string; targetInfo: TargetInfo }
    const types = parent ? ["iframe", "worker", "worklet"] : ["page", "service_worker", "shared_worker"]
    const isSecondSession = [...this.targets.values()].some((it) => it.info.targetId === info.targetId && !parent)
    const isRecorded = types.includes(info.type) && !isSecondSession && (parent || !event.sessionId)
    // Playwright would let go of these at once, or has not asked for them.
    const isPrivate = parent?.hasAutoAttach === false || (isRecorded && /^(shared_worker|worklet)$/.test(info.type))
    if (isRecorded) {
      const context = parent?.context ?? this.context(info.browserContextId ?? "")
      const target = new TargetRecorder({ tap: this.tap, scripts: this.setting.scripts, context, sessionId, info })
      this.targets.set(sessionId, target)
      context.targets.add(target)
      this.starting.set(
        sessionId,
        target.start().then(() => void this.starting.delete(sessionId))
      )
    }
    if (!isPrivate) return true
    this.tap.privateSessions.add(sessionId)
    void this.tap.send(sessionId, "Runtime.runIfWaitingForDebugger")
    return false
  }

  private onDetach(sessionId: string) {
    const target = this.targets.get(sessionId)
    this.targets.delete(sessionId)
    this.tap.abandon((id) => id === sessionId)
    target?.context.targets.delete(target)
    target?.leave()
  }

  onClose(): void {
    for (const sessionId of this.targets.keys()) this.onDetach(sessionId)
    for (const { release } of this.contexts.values()) release()
  }
}
