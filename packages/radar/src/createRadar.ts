import { tmpdir } from "node:os"
import { Environment, runToPromise, VeraError } from "@vera/core"
import { type Scan, type ScanJob, type ScannedPage, toKnownPage } from "@vera/core/radar"
import { callerSetting, makeStepRunner, type RunnerOptions } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { ArrayFormatter } from "effect/ParseResult"
import * as Schema from "effect/Schema"
import * as Scope from "effect/Scope"
import { diffScan, type ScanDiff } from "./change/diffScan.ts"
import { type Coverage, coverApp } from "./cover/coverApp.ts"
import { type ScanOptions, scanApp } from "./scanApp.ts"

export type RadarOptions = Pick<RunnerOptions, "baseUrl" | "environment" | "secrets" | "vault" | "proxy">

interface CallOptions extends Pick<ScanOptions, "onProgress"> {
  /** Overrides the environment's role. Null is nobody. */
  readonly role?: string | null | undefined
  /** Paths that tests ask for. */
  readonly seeds?: ReadonlyArray<string> | undefined
  readonly signal?: AbortSignal | undefined
}

/** Its calls take turns, and reject with a `VeraError` when the app is down or the login is lost. */
export interface Radar extends AsyncDisposable {
  /** Compares the app with a baseline. Without one, `absorbed` is the first. Pass on the last scan's `unread` too. */
  readonly scan: (
    options?: CallOptions &
      Pick<ScanOptions, "picturesDir"> &
      Pick<ScanJob, "unread"> & { readonly baseline?: ReadonlyArray<ScannedPage> }
  ) => Promise<Scan & ScanDiff>
  /** Proposes smoke tests for the pages that are not among `seeds`. */
  readonly cover: (options?: CallOptions) => Promise<Coverage>
  readonly close: () => Promise<void>
}

const decodeEnvironment = (given: Environment) =>
  Effect.mapError(Schema.decodeUnknown(Environment)(given, { onExcessProperty: "error" }), (error) => {
    const place = ArrayFormatter.formatErrorSync(error)[0]?.path.join(".")
    return new VeraError({ code: "usage", message: `The radar's option "${place}" is unknown or not valid.` })
  })

/** Scans an app from any program. It starts no browser until the first call, and keeps no baseline. */
export const createRadar = (options: RadarOptions): Radar => {
  const scope = Effect.runSync(Scope.make())
  const { vault, environment } = callerSetting(options)
  const opening = makeStepRunner({ artifactsDir: tmpdir(), workers: 1, proxy: options.proxy })
  const ready = Effect.runSync(
    Effect.cached(Effect.zipRight(decodeEnvironment(environment), Scope.extend(opening, scope)))
  )
  const close = () => Effect.runPromise(Scope.close(scope, Exit.void))
  return {
    scan: async ({ baseline = [], unread, role, seeds = [], signal, ...rest } = {}) => {
      const pages: Array<ScannedPage> = []
      const job = { environment, role, seeds, unread, known: baseline.map(toKnownPage) }
      const scanning = Effect.flatMap(ready, (it) =>
        scanApp(it, job, { ...rest, vault, onPage: (page) => pages.push(page) })
      )
      const scan = { ...(await runToPromise(scanning, signal)), pages }
      const before = new Map(baseline.map((it) => [it.pattern, it]))
      return { ...scan, ...diffScan(job.known, scan, (pattern) => before.get(pattern)) }
    },
    cover: ({ role, seeds = [], signal, onProgress } = {}) =>
      runToPromise(
        Effect.flatMap(ready, (it) => coverApp(it, { environment, role, seeds }, { vault, onProgress })),
        signal
      ),
    close,
    [Symbol.asyncDispose]: close
  }
}
