import { resolve } from "node:path"
import type { Executor, FootprintStore, Report, RunStore, TestCase, TestCatalog, VeraError } from "@vera/core"
import type { InspectionRun } from "@vera/core/steps"
import {
  analyse,
  type Checkout,
  loadWorkspace,
  localStores,
  openCheckout,
  type Workspace,
  type WorkspaceOptions
} from "@vera/impact"
import type { DetectedSuite, ImportOptions, ImportReport } from "@vera/importers"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import type { AgentSetting } from "./agent/openAgent.ts"
import type { DrainOptions, DrainReport } from "./agent/runAgent.ts"
import type { TagWatchOptions } from "./agent/watchTags.ts"
import type { AuditReport } from "./audit/AuditReport.ts"
import type { AuditOptions } from "./audit/auditMap.ts"
import { type CheckRunOptions, checkChanges } from "./check/checkChanges.ts"
import { findGaps, type Gaps } from "./check/findGaps.ts"
import { type TestOptions, testSuite } from "./check/testSuite.ts"
import type { Diagnosis } from "./doctor/Diagnosis.ts"
import type { DoctorOptions } from "./doctor/diagnose.ts"
import type { InspectOptions } from "./inspect/inspectPage.ts"
import { exportMap, type MapSummary, mergeMapFiles, pullMaps } from "./map/shareMaps.ts"
import type { CoverOptions, CoverReport } from "./radar/coverPages.ts"
import type { Accepted, AcceptOptions, RadarOptions, RadarReport } from "./radar/RadarReport.ts"
import type { RecordOptions } from "./record/recordTest.ts"
import type { ReleaseOptions } from "./release/checkRelease.ts"
import type { ReleaseVerdict } from "./release/ReleaseVerdict.ts"
import type { FixOptions, FixReport, ProposalReport } from "./repair/FixReport.ts"
import type { CapturedRole, CaptureOptions, RoleReport } from "./role/roleUseCases.ts"
import { FileRunStore } from "./run/FileRunStore.ts"
import { LocalExecutor } from "./run/LocalExecutor.ts"
import type { InitOptions, InitReport } from "./setup/init.ts"
import type { LoginOptions, LoginReport } from "./setup/login.ts"
import { hasServer } from "./team/hasServer.ts"
import { joinTeam } from "./team/joinTeam.ts"
import type { VaultReport } from "./team/serverVault.ts"
import { settingsOf } from "./team/settingsOf.ts"
import type { Sharing } from "./team/teamPorts.ts"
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
    readonly inspect: (options?: InspectOptions) => Effect.Effect<InspectionRun, VeraError>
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

const roles = Effect.promise(() => import("./role/roleUseCases.ts"))
const repairs = Effect.promise(() => import("./repair/repairUseCases.ts"))
const agents = Effect.promise(() => import("./agent/runAgent.ts"))
const vault = Effect.promise(() => import("./team/serverVault.ts"))
const radarHere = Effect.promise(() => import("./radar/scanHere.ts"))
const radarThere = Effect.promise(() => import("./radar/scanOnServer.ts"))
const importers = Effect.promise(() => import("@vera/importers"))

export type Ports = TestCatalog | FootprintStore | RunStore | Executor

/** The adapters that need no server. */
export const localPorts = (
  checkout: Checkout,
  options: WorkspaceOptions,
  executor = LocalExecutor
): Layer.Layer<Ports> => Layer.mergeAll(localStores(checkout, options), FileRunStore(checkout.root), executor)

/**
 * Runs the use cases in this process, with the server that the settings or `VERA_API_URL` name, if any. `ports` can put
 * other adapters in place of the local ones.
 */
export const InProcessVera = (options: VeraOptions = {}, ports = localPorts): Layer.Layer<Vera> => {
  const inCheckout = <A>(use: (checkout: Checkout) => Effect.Effect<A, VeraError, Ports>) =>
    Effect.flatMap(openCheckout(options), (checkout) => Effect.provide(use(checkout), ports(checkout, options)))
  const inWorkspace = <A>(
    sharing: Sharing,
    use: (workspace: Workspace, team: ReturnType<typeof joinTeam>) => Effect.Effect<A, VeraError, Ports>
  ) =>
    Effect.gen(function* () {
      const team = joinTeam(options, ports, sharing)
      const checkout = yield* Effect.flatMap(team.resolved, openCheckout)
      return yield* Effect.provide(
        Effect.flatMap(loadWorkspace(checkout), (it) => use(it, team)),
        team.ports(checkout, options)
      )
    })
  const resolved = Effect.suspend(() => joinTeam(options, ports, { name: "" }).resolved)
  const decide = (action: "apply" | "reject" | "undo") => (id: string) =>
    Effect.flatMap(Effect.all([repairs, resolved]), ([it, where]) => it.decideProposal(where, id, action))
  const tellServer = inWorkspace({ name: "vera-agent fix" }, (workspace, { open }) =>
    Effect.flatMap(
      Effect.all([Effect.promise(() => import("./repair/approvedRepairs.ts")), open(workspace.settings.config)]),
      ([it, { team }]) => it.approvedRepairs(team, workspace)
    )
  ).pipe(Effect.ignore)
  return Layer.succeed(Vera, {
    init: (given = {}) =>
      Effect.flatMap(
        Effect.promise(() => import("./setup/init.ts")),
        (it) => it.init(options, given)
      ),
    login: (given = {}) =>
      Effect.flatMap(
        Effect.promise(() => import("./setup/login.ts")),
        (it) => it.login(options, given)
      ),
    doctor: (given = {}) =>
      Effect.gen(function* () {
        const { diagnose } = yield* Effect.promise(() => import("./doctor/diagnose.ts"))
        const team = joinTeam(options, ports, { name: "vera-agent doctor" })
        const where = yield* Effect.orElseSucceed(team.resolved, () => options)
        return yield* diagnose(where, given, (checkout) => team.ports(checkout, options))
      }),
    testSuite: (given) =>
      Effect.flatMap(
        Effect.promise(() => import("./team/testServerSuite.ts")),
        (it) => it.testServerSuite(options, given)
      ),
    agent: {
      start: (given = {}) => Effect.flatMap(agents, (it) => it.startAgent(options, given)),
      drain: (given = {}) => Effect.flatMap(agents, (it) => it.drainQueue(options, given)),
      watch: (given = {}) =>
        Effect.flatMap(
          Effect.promise(() => import("./agent/watchTags.ts")),
          (it) => it.watchTags(options, given)
        )
    },
    secret: {
      set: (name, value) => Effect.flatMap(vault, (it) => it.setSecret(options, name, value)),
      list: () => Effect.flatMap(vault, (it) => it.listVault(options)),
      remove: (name) => Effect.flatMap(vault, (it) => it.removeSecret(options, name))
    },
    test: (given = {}) => inWorkspace({ name: "vera-agent test" }, (it) => testSuite(it, given)),
    check: (given = {}) =>
      inWorkspace({ name: "vera-agent check", isRemote: !given.local }, (it) => checkChanges(it, given)),
    affected: (files) =>
      inWorkspace({ name: "vera-agent affected" }, (it) => analyse(it, { files, onlyReached: true })),
    listTests: () =>
      inCheckout(loadWorkspace).pipe(
        Effect.map(({ suites }) => suites.flatMap((suite) => suite.tests)),
        Effect.catchIf(
          ({ code }) => code === "no_tests",
          () => Effect.succeed([])
        )
      ),
    findGaps: () => inWorkspace({ name: "" }, (it) => Effect.promise(() => findGaps(it))),
    verify: (given) =>
      Effect.gen(function* () {
        const [{ verifySteps }, { config }] = yield* Effect.all(
          [Effect.promise(() => import("./verify/verifySteps.ts")), settingsOf(options.cwd)],
          { concurrency: 2 }
        )
        const verify = (where: WorkspaceOptions, what: VerifyOptions) =>
          verifySteps(where, what, (checkout) => ports(checkout, options))
        if (!hasServer(config)) return yield* verify(options, given)
        const { verifyWithTeam } = yield* Effect.promise(() => import("./team/verifyWithTeam.ts"))
        return yield* verifyWithTeam(config, options, given, verify)
      }),
    inspect: (given = {}) =>
      Effect.flatMap(Effect.all([Effect.promise(() => import("./inspect/inspectPage.ts")), resolved]), ([it, where]) =>
        it.inspectPage(where, given)
      ),
    fix: (given = {}) =>
      inWorkspace({ name: "vera-agent fix" }, (workspace, { open }) =>
        Effect.gen(function* () {
          const { fixTests } = yield* Effect.promise(() => import("./repair/fixTests.ts"))
          const { config } = workspace.settings
          const shared = hasServer(config) ? yield* open(config) : undefined
          return yield* fixTests(workspace, given, shared?.team, options.onProgress)
        })
      ),
    repairs: {
      list: () => Effect.flatMap(Effect.all([repairs, resolved]), ([it, where]) => it.listProposals(where)),
      apply: (id) =>
        Effect.tap(decide("apply")(id), ({ audit }) =>
          audit.at(-2)?.status === "approved" ? tellServer : Effect.void
        ),
      reject: decide("reject"),
      undo: decide("undo")
    },
    radar: {
      scan: (given = {}) =>
        Effect.flatMap(settingsOf(options.cwd), ({ config }) =>
          hasServer(config) && !given.local
            ? Effect.flatMap(radarThere, (it) => it.scanOnServer(config, options, given))
            : Effect.flatMap(Effect.all([radarHere, resolved]), ([it, where]) => it.scanHere(where, given))
        ),
      accept: (given = {}) =>
        Effect.flatMap(settingsOf(options.cwd), ({ config }) =>
          hasServer(config) && !given.local
            ? Effect.flatMap(radarThere, (it) => it.acceptOnServer(config, options, given))
            : Effect.flatMap(Effect.all([radarHere, resolved]), ([it, where]) => it.acceptHere(where, given))
        )
    },
    cover: (given = {}) =>
      Effect.flatMap(Effect.all([Effect.promise(() => import("./radar/coverPages.ts")), resolved]), ([it, where]) =>
        it.coverPages(where, given)
      ),
    releaseCheck: (given) =>
      inWorkspace({ name: "vera-agent release-check" }, (workspace, { open }) =>
        Effect.gen(function* () {
          const { checkRelease } = yield* Effect.promise(() => import("./release/checkRelease.ts"))
          const { config } = workspace.settings
          const shared = hasServer(config) ? yield* open(config) : undefined
          return yield* checkRelease(workspace, given, shared?.shareRelease(shared.team, options.onProgress))
        })
      ),
    watch: (given = {}) =>
      Stream.unwrap(
        Effect.gen(function* () {
          const { locate, watchSaves } = yield* Effect.promise(() => import("./watch/watchSaves.ts"))
          const { cwd } = yield* locate(options, given.dir)
          const { config } = yield* settingsOf(cwd)
          const team = joinTeam({ ...options, cwd }, ports, { name: "vera-agent watch" })
          if (hasServer(config)) yield* Effect.flatMap(team.open(config), (it) => it.checkCredentials(it.team, config))
          return watchSaves({ ...(yield* team.resolved), cwd: options.cwd }, given, team.ports)
        })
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
      capture: (given) => Effect.flatMap(Effect.all([roles, resolved]), ([it, where]) => it.capture(where, given)),
      list: () => Effect.flatMap(Effect.all([roles, resolved]), ([it, where]) => it.list(where)),
      push: (name) => Effect.flatMap(vault, (it) => it.pushRole(options, name)),
      remove: (name) => Effect.flatMap(Effect.all([roles, resolved]), ([it, where]) => it.remove(where, name))
    },
    map: {
      export: (file) => inCheckout((checkout) => exportMap(checkout, file)),
      pull: (sources) => inCheckout((checkout) => pullMaps(checkout, sources)),
      merge: (sources, file) => mergeMapFiles(resolve(options.cwd ?? "."), sources, file)
    }
  })
}
