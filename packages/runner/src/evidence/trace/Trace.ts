import { valueAt } from "@vera/core/steps"
import { isRecord } from "effect/Predicate"
import { unzipSync, type Zippable, zipSync } from "fflate"

export type TraceEvent = Readonly<Record<string, unknown>>

export const fieldAt = (event: TraceEvent, path: string): unknown => valueAt(event, path.split("."))

/** A Playwright trace in memory, by the names of its archive's entries. */
export interface Trace {
  /** The entries that have a JSON event on each line. */
  readonly logs: ReadonlyMap<string, ReadonlyArray<TraceEvent>>
  readonly files: ReadonlyMap<string, Uint8Array>
}

export const maxTraceBytes = 300_000_000

/** Throws on what is not a trace, or unpacks to more than `maxTraceBytes`. */
export const readTrace = (zip: Uint8Array): Trace => {
  let size = 0
  const entries = unzipSync(zip, {
    filter: ({ originalSize }) => {
      size += originalSize
      if (size > maxTraceBytes) throw new Error("The trace is too large.")
      return true
    }
  })
  const [logs, files] = [new Map<string, ReadonlyArray<TraceEvent>>(), new Map<string, Uint8Array>()]
  for (const [name, bytes] of Object.entries(entries)) {
    if (!/^[^/]+\.(trace|network)$/.test(name)) files.set(name, bytes)
    else {
      const lines = Buffer.from(bytes).toString().split("\n").filter(Boolean)
      logs.set(name, lines.map((line): unknown => JSON.parse(line)).filter(isRecord))
    }
  }
  if (logs.size === 0) throw new Error("The archive is not a trace.")
  return { logs, files }
}

export const writeTrace = ({ logs, files }: Trace): Uint8Array => {
  const entries: Zippable = {}
  for (const [name, events] of logs) entries[name] = Buffer.from(events.map((it) => `${JSON.stringify(it)}\n`).join(""))
  for (const [name, bytes] of files) entries[name] = /\.(jpe?g|png|webp)$/.test(name) ? [bytes, { level: 0 }] : bytes
  // Warming up the compressor takes longer than a short test does.
  const bytes = Object.values(entries).reduce((sum, it) => sum + (it instanceof Uint8Array ? it.length : 0), 0)
  return zipSync(entries, { level: bytes < 200_000 ? 0 : 3 })
}
