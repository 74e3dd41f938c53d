import { Facts } from "../channel/Facts.ts"
import type { Shapes } from "../maps/Shapes.ts"
import type { LogEntry, ServerScript, Stretch } from "./LogEntry.ts"

export interface ServerRequest {
  readonly start: number
  end: number
  readonly route: string
}

export interface LoggedStretch extends Omit<Stretch, "facts"> {
  readonly facts: Facts
  /** The process died in it, so its causes are unknown. */
  readonly isCutShort?: boolean
}

/** Where a log's scripts go. */
export interface ScriptSink {
  readonly add: (script: ServerScript) => void
  readonly shapes: Shapes
}

/** What one process or thread has logged so far. */
export class ProcessLog {
  readonly ports = new Set<number>()
  readonly packages = new Set<string>()
  /** Whether each script, by key, was measured. */
  readonly scripts = new Map<string, boolean>()
  /** In order of arrival. */
  readonly requests = new Map<number, ServerRequest>()
  /** In order of time. */
  readonly stretches: Array<LoggedStretch> = []
  hasFailed = false
  private busy: { readonly at: number; readonly isBoot: boolean } | undefined

  add(entry: LogEntry, sink: ScriptSink): void {
    switch (entry.type) {
      case "listening":
        return void this.ports.add(entry.port)
      case "package":
        return void this.packages.add(entry.name)
      case "compiled":
        this.scripts.set(entry.script.key, entry.script.isMeasured)
        return void sink.add(entry.script)
      case "functions":
        return void sink.shapes.add(entry.script, entry.shapes)
      case "request":
        return void this.requests.set(entry.number, { start: entry.at, end: Infinity, route: entry.route })
      case "response":
        return void Object.assign(this.requests.get(entry.number) ?? {}, { end: entry.at })
      case "busy":
        this.busy = entry
        return
      case "stretch":
        this.busy = undefined
        return void this.stretches.push({ ...entry.stretch, facts: new Facts().addAll(entry.stretch.facts) })
      case "failed":
        this.hasFailed = true
    }
  }

  /** Ends the log. If the process died at work before the last test was over, any of its code may have run. */
  close(diedAt: number, lastTestEnd: number): void {
    if (!this.busy || this.busy.at > lastTestEnd) return
    const facts = new Facts()
    for (const key of this.scripts.keys()) facts.add("ran", `${key} *`)
    const reads = this.stretches.flatMap((stretch) => stretch.reads)
    const { at: start, isBoot } = this.busy
    this.stretches.push({
      start,
      end: Math.max(start, diedAt),
      since: start,
      isCutShort: true,
      isBoot,
      facts,
      reads,
      keepers: []
    })
  }
}
