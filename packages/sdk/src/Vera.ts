import type { Executor, FootprintStore, Report, RunStore, TestCase, TestCatalog, VeraError } from "@vera/core"
import type { WorkspaceOptions } from "@vera/impact"
import type { DetectedSuite, ImportOptions, ImportReport } from "@vera/importers"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { AgentSetting } from "./agent/openAgent.ts"
import type { DrainOptions, DrainReport } from "./agent/runAgent.ts"
import type { TagWatchOptions } from "./agent/watchTags.ts"
import type { AuditReport } from "./audit/AuditReport.ts"
import type { AuditOptions } from "./audit/auditMap.ts"
import type { CheckRunOptions } from "./check/checkChanges.ts"
import type { Gaps } from "./check/findGaps.ts"
import type { TestOptions } from "./check/testSuite.ts"
import type { Diagnosis } from "./doctor/Diagnosis.ts"
import type { DoctorOptions } from "./doctor/diagnose.ts"
import type { InspectOptions } from "./inspect/inspectPage.ts"
import type { Inspected } from "./inspect/PageKeeper.ts"
import type { MapSummary } from "./map/shareMaps.ts"
import type { CoverOptions, CoverReport } from "./radar/coverPages.ts"
import type { Accepted, AcceptOptions, RadarOptions, RadarReport } from "./radar/RadarReport.ts"
import type { RecordOptions } from "./record/recordTest.ts"
import type { ReleaseOptions } from "./release/checkRelease.ts"
import type { ReleaseVerdict } from "./release/ReleaseVerdict.ts"
import type { FixOptions, FixReport, ProposalReport } from "./repair/FixReport.ts"
import type { CapturedRole, CaptureOptions, RoleReport } from "./role/roleUseCases.ts"
import type { InitOptions, InitReport } from "./setup/init.ts"
import type { LoginOptions, LoginReport } from "./setup/login.ts"
import type { VaultReport } from "./team/serverVault.ts"
import type { SuiteOptions } from "./team/testServerSuite.ts"
import type { VerifyReport } from "./verify/VerifyReport.ts"
import type { VerifyOptions } from "./verify/verifySteps.ts"
import type { WatchEvent } from "./watch/WatchEvent.ts"
import type { WatchOptions } from "./watch/watchSaves.ts"

export interface VeraOptions extends WorkspaceOptions {
  /** An environment of `.vera/config.json`, or of the server. */
  readonly env?: string | undefined
  /** The `vera-agent` command that a use case serves, which a server counts. */
  readonly command?: string | undefined
}

/** Vera's use cases. Each reads the working directory afresh. A failing test is a result, not an error. */
export class Vera extends Context.Tag("vera/Vera")<
  Vera,
  {
    /** Sets the repository up, with a server or without one. It can be run again. */
    readonly init: (options?: InitOptions) => Effect.Effect<InitReport, VeraError>
    /** Enrols this machine as an agent of a server. */
    readonly login: (options?: LoginOptions) => Effect.Effect<LoginReport, VeraError>
    /** Examines the set-up, and says how to mend what is wrong. */
    readonly doctor: (options?: DoctorOptions) => Effect.Effect<Diagnosis>
    /** Queues a suite that the server owns, and waits for its verdict. */
    readonly testSuite: (options: SuiteOptions) => Effect.Effect<Report, VeraError>
    /** These execute a server's queued runs here. Interrupting one returns the runs in hand to the queue. */
    readonly agent: {
      readonly start: (options?: AgentSetting) => Effect.Effect<void, VeraError>
      readonly drain: (options?: DrainOptions) => Effect.Effect<DrainReport, VeraError>
      /** After each save, queues the workspace's tests with a tag, and executes them. */
      readonly watch: (options?: TagWatchOptions) => Effect.Effect<void, VeraError>
    }
    /** The secrets of an environment on the server. */
    readonly secret: {
      readonly set: (name: string, value: string) => Effect.Effect<VaultReport, VeraError>
      readonly list: () => Effect.Effect<VaultReport, VeraError>
      readonly remove: (name: string) => Effect.Effect<VaultReport, VeraError>
    }
    /** Runs the suite and records its footprints. */
    readonly test: (options?: TestOptions) => Effect.Effect<Report, VeraError>
    /** Selects the tests that a change needs, and with `run` runs them. */
    readonly check: (options?: CheckRunOptions) => Effect.Effect<Report, VeraError>
    /** The tests that reach these files, whatever the state of their footprints. */
    readonly affected: (files: ReadonlyArray<string>) => Effect.Effect<Report, VeraError>
    /** The repository's tests, of both kinds. Having none is no error. */
    readonly listTests: () => Effect.Effect<ReadonlyArray<TestCase>, VeraError>
    /** The app's functions that no test runs. */
    readonly findGaps: () => Effect.Effect<Gaps, VeraError>
    /** Runs one step test, saved or not, and keeps its evidence. It needs no git repository and no settings. */
    readonly verify: (options: VerifyOptions) => Effect.Effect<VerifyReport, VeraError>
    /** Runs steps, then lists the page's elements, each with a target. It needs no git repository and no settings. */
    readonly inspect: (options?: InspectOptions) => Effect.Effect<Inspected, VeraError>
    /** Proves and stages a repair for each locator that the last failures lost. It edits files only with `yes`. */
    readonly fix: (options?: FixOptions) => Effect.Effect<FixReport, VeraError>
    /** The proposals that `fix` has staged here. Each decision is a person's, so `apply` takes a flagged one too. */
    readonly repairs: {
      readonly list: () => Effect.Effect<ReadonlyArray<ProposalReport>, VeraError>
      readonly apply: (id: string) => Effect.Effect<ProposalReport, VeraError>
      readonly reject: (id: string) => Effect.Effect<ProposalReport, VeraError>
      readonly undo: (id: string) => Effect.Effect<ProposalReport, VeraError>
    }
    /** With a server these ask it, unless they are `local`. With none, the baseline is in the cache. */
    readonly radar: {
      /** Crawls the app, and compares its pages with the baseline. An outage or a lost login is an error. */
      readonly scan: (options?: RadarOptions) => Effect.Effect<RadarReport, VeraError>
      /** Advances the baseline by changes that the last scan reported. */
      readonly accept: (options?: AcceptOptions) => Effect.Effect<ReadonlyArray<Accepted>, VeraError>
    }
    /** Proposes a smoke test for each page that no test visits, and writes them only on a yes. */
    readonly cover: (options?: CoverOptions) => Effect.Effect<CoverReport, VeraError>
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
      /** Gives the server a role that this machine or the repository holds. */
      readonly push: (name: string) => Effect.Effect<VaultReport, VeraError>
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

export type Ports = TestCatalog | FootprintStore | RunStore | Executor
