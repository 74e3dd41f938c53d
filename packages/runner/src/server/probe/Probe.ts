import { connect, type Server } from "node:net"
import { type FactKind, Facts } from "../../channel/Facts.ts"
import { watchOwnTraffic } from "../../inside/traffic.ts"
import { controlAddress } from "../LogEntry.ts"
import { handleOf, upkeep } from "./Causes.ts"
import { Coverage } from "./Coverage.ts"
import { numberRequests } from "./numberRequests.ts"
import { ProbeLog } from "./ProbeLog.ts"
import { Timeline } from "./Timeline.ts"
import { watchChildren } from "./watchChildren.ts"
import { watchServerReads } from "./watchServerReads.ts"

export interface ProbeSetting {
  readonly root: string
  readonly address: string
  /** Where logs go. */
  readonly folder: string
}

/** Keeps, of the server's own requests, only who answered them. */
class Answers extends Facts {
  private readonly timeline: Timeline

  constructor(timeline: Timeline) {
    super()
    this.timeline = timeline
  }

  override add(kind: FactKind, value: string): void {
    if (kind === "numbered" || kind === "unnumbered" || kind === "upgraded") this.timeline.open().facts.add(kind, value)
  }
}

/** The recorder inside one process or thread. It does no more than each stage of that process calls for. */
export class Probe {
  private readonly setting: ProbeSetting
  private readonly isCompiler: boolean
  private readonly log: ProbeLog
  private readonly servers = new WeakSet<Server>()
  private parts: { readonly coverage: Coverage; readonly timeline: Timeline } | undefined
  private isRecording = false

  constructor(setting: ProbeSetting, isCompiler: boolean) {
    this.setting = setting
    this.isCompiler = isCompiler
    this.log = new ProbeLog(setting.folder)
  }

  /** Looks out for the repository's code. */
  watch(): void {
    if (this.parts) return
    this.log.guard(() => {
      const coverage = new Coverage(this.setting.root, this.log, () => {
        this.record(coverage, timeline)
        timeline.onCode()
      })
      const timeline = new Timeline(this.log, coverage)
      this.parts = { coverage, timeline }
      coverage.watch()
    })()
  }

  /** Numbers the requests of an HTTP server that is about to listen. */
  serve(server: Server): void {
    this.watch()
    if (!this.parts || this.servers.has(server)) return
    this.servers.add(server)
    const { coverage, timeline } = this.parts
    this.log.guard(() => {
      this.record(coverage, timeline)
      timeline.serve()
      numberRequests(server, timeline, this.log)
    })()
  }

  private record(coverage: Coverage, timeline: Timeline) {
    if (this.isRecording) return
    this.isRecording = true
    const { log, isCompiler } = this
    const { root, address } = this.setting
    const answers = new Answers(timeline)
    coverage.release()
    watchServerReads({ root, isCompiler, packages: coverage.packages }, timeline, log)
    watchChildren(root, timeline, log)
    watchOwnTraffic(() => answers)
    process.on(
      "exit",
      log.guard(() => timeline.cut())
    )

    // Playwright kills its web servers outright, so Vera asks for their coverage before that.
    const flush = log.guard(() => timeline.flush())
    const control = connect(controlAddress(address)).unref()
    timeline.causes.assign(handleOf(control), upkeep)
    control.on("error", () => {})
    control.on("connect", () => timeline.causes.run(upkeep, () => control.write(`${log.id}\n`)))
    control.on("data", (asks) => {
      flush()
      timeline.causes.run(upkeep, () => control.write(asks))
    })
  }
}
