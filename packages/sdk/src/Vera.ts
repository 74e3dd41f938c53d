import { resolve } from "node:path"
import type { Executor, FootprintStore, Report, RunStore, TestCatalog, VeraError } from "@vera/core"
import { analyse, type Checkout, loadWorkspace, localStores, openCheckout, type WorkspaceOptions } from "@vera/impact"
import type { DetectedSuite, ImportOptions, ImportReport } from "@vera/importers"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import type { AuditReport } from "./audit/AuditReport.ts"
import type { AuditOptions } from "./audit/auditMap.ts"
import { type CheckRunOptions, checkChanges } from "./check/checkChanges.ts"
import { type TestOptions, testSuite } from "./check/testSuite.ts"
import { exportMap, type MapSummary, mergeMapFiles, pullMaps } from "./map/shareMaps.ts"
import type { RecordOptions } from "./record/recordTest.ts"
import type { ReleaseOptions } from "./release/checkRelease.ts"
import type { ReleaseVerdict } from "./release/ReleaseVerdict.ts"
import type { CapturedRole, CaptureOptions, RoleReport } from "./role/roleUseCases.ts"
import { FileRunStore } from "./run/FileRunStore.ts"
import { LocalExecutor } from "./run/LocalExecutor.ts"
import type { VerifyReport } from "./verify/VerifyReport.ts"
import type { VerifyOptions } from "./verify/verifySteps.ts"
import type { WatchEvent } from "./watch/WatchEvent.ts"
import type { WatchOptions } from "./watch/watchSaves.ts"

/** Vera's use cases. Each reads the working directory afresh. A failing test is a result, not an error. */
export class Vera extends Context.Tag("vera/Vera")<
  Vera,
  {
    /** Runs the suite and records its footprints. */
    readonly test: (options?: TestOptions) => Effect.Effect<Report, VeraError>
    /** Selects the tests that a change needs, and with `run` runs them. */
    readonly check: (options?: CheckRunOptions) => Effect.Effect<Report, VeraError>
    /** The tests that reach these files, whatever the state of their footprints. */
    readonly affected: (files: ReadonlyArray<string>) => Effect.Effect<Report, VeraError>
    /** Runs one step test, saved or not, and keeps its evidence. It needs no git repository and no settings. */
    readonly verify: (options: VerifyOptions) => Effect.Effect<VerifyReport, VeraError>
    /** Ship or no ship, for the commit that is checked out. */
    readonly releaseCheck: (options: ReleaseOptions) => Effect.Effect<ReleaseVerdict, VeraError>
    /** After each save, runs the tests that it needs. The stream goes on until it is interrupted. */
    readonly watch: (options?: WatchOptions) => Stream.Stream<WatchEvent, VeraError>
    /** Plants faults in a scratch copy, and measures which failing tests selection misses. */
    readonly auditMap: (options?: AuditOptions) => Effect.Effect<AuditReport, VeraError>
    /** Turns a suite of another tool into step files. It needs no git repository. */
    readonly import: (options: Omit<ImportOptions, "cwd">) => Effect.Effect<ImportReport, VeraError>
    /** The suites that `import` could take from this repository. */
    readonly detectSuites: () => Effect.Effect<ReadonlyArray<DetectedSuite>, VeraError>
    /** The people whom step tests run as, by environment. These need no git repository. */
    readonly role: {
      readonly capture: (options: CaptureOptions) => Effect.Effect<CapturedRole, VeraError>
      readonly list: () => Effect.Effect<ReadonlyArray<RoleReport>, VeraError>
      /** Of a role whose login is in the repository, only the session goes. */
      readonly remove: (name: string) => Effect.Effect<RoleReport, VeraError>
    }
    /** Opens a browser, and when it is closed writes what was done in it as a step test. */
    readonly record: (options?: RecordOptions) => Effect.Effect<ImportReport, VeraError>
    readonly map: {
      readonly export: (file: string) => Effect.Effect<MapSummary, VeraError>
      /** Each source is a path or a URL. */
      readonly pull: (sources: ReadonlyArray<string>) => Effect.Effect<MapSummary, VeraError>
      readonly merge: (sources: ReadonlyArray<string>, file: string) => Effect.Effect<MapSummary, VeraError>
    }
  }
>() {}

const roles = Effect.promise(() => import("./role/roleUseCases.ts"))
const importers = Effect.promise(() => import("@vera/importers"))

export type Ports = TestCatalog | FootprintStore | RunStore | Executor

/** The adapters that need no server. */
export const localPorts = (
  checkout: Checkout,
  options: WorkspaceOptions,
  executor = LocalExecutor
): Layer.Layer<Ports> => Layer.mergeAll(localStores(checkout, options), FileRunStore(checkout.root), executor)

/** Runs the use cases in this process. `ports` can put other adapters in place of the local ones. */
export const InProcessVera = (options: WorkspaceOptions = {}, ports = localPorts): Layer.Layer<Vera> => {
  const inCheckout = <A>(use: (checkout: Checkout) => Effect.Effect<A, VeraError, Ports>) =>
    Effect.flatMap(openCheckout(options), (checkout) => Effect.provide(use(checkout), ports(checkout, options)))
  return Layer.succeed(Vera, {
    test: (given = {}) =>
      inCheckout((checkout) => Effect.flatMap(loadWorkspace(checkout), (it) => testSuite(it, given))),
    check: (given = {}) =>
      inCheckout((checkout) => Effect.flatMap(loadWorkspace(checkout), (it) => checkChanges(it, given))),
    affected: (files) =>
      inCheckout((checkout) =>
        Effect.flatMap(loadWorkspace(checkout), (it) => analyse(it, { files, onlyReached: true }))
      ),
    verify: (given) =>
      Effect.flatMap(
        Effect.promise(() => import("./verify/verifySteps.ts")),
        ({ verifySteps }) => verifySteps(options, given, (checkout) => ports(checkout, options))
      ),
    releaseCheck: (given) =>
      inCheckout((checkout) =>
        Effect.gen(function* () {
          const { checkRelease } = yield* Effect.promise(() => import("./release/checkRelease.ts"))
          const issues = checkout.settings.config.url ? new Error("this client does not ask a server") : null
          return yield* checkRelease(yield* loadWorkspace(checkout), given, Effect.succeed(issues))
        })
      ),
    watch: (given = {}) =>
      Stream.unwrap(
        Effect.promise(async () => (await import("./watch/watchSaves.ts")).watchSaves(options, given, ports))
      ),
    auditMap: (given = {}) =>
      inCheckout((checkout) =>
        Effect.flatMap(
          Effect.promise(() => import("./audit/auditMap.ts")),
          ({ auditMap }) =>
            auditMap(checkout, (copy) => ports(copy, { ...options, onProgress: undefined }), given, options.onProgress)
        )
      ),
    import: (given) => Effect.flatMap(importers, (it) => it.importSuiteEffect({ ...given, cwd: options.cwd })),
    record: (given = {}) =>
      Effect.flatMap(
        Effect.promise(() => import("./record/recordTest.ts")),
        ({ recordTest }) => recordTest(given, options)
      ),
    detectSuites: () => Effect.flatMap(importers, (it) => it.detectSuitesEffect(options)),
    role: {
      capture: (given) => Effect.flatMap(roles, (it) => it.capture(options, given)),
      list: () => Effect.flatMap(roles, (it) => it.list(options)),
      remove: (name) => Effect.flatMap(roles, (it) => it.remove(options, name))
    },
    map: {
      export: (file) => inCheckout((checkout) => exportMap(checkout, file)),
      pull: (sources) => inCheckout((checkout) => pullMaps(checkout, sources)),
      merge: (sources, file) => mergeMapFiles(resolve(options.cwd ?? "."), sources, file)
    }
  })
}
