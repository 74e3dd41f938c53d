import { join, relative } from "node:path"
import {
  Executor,
  type FootprintMap,
  FootprintStore,
  type RunEvent,
  RunStore,
  type Status,
  type StoredMaps,
  VeraError
} from "@vera/core"
import {
  addNeeded,
  analyse,
  type Checkout,
  listTests,
  loadWorkspace,
  mergeMaps,
  readSnapshot,
  type Workspace
} from "@vera/impact"
import type { Fault } from "@vera/impact/faults"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { runTests } from "../run/runTests.ts"
import type { Ports } from "../Vera.ts"
import { plantFaults } from "./plantFaults.ts"
import { refuseRunningApp } from "./refuseRunningApp.ts"
import { runBuild } from "./runBuild.ts"
import { commitCopy } from "./scratchCopy.ts"
import type { Statuses } from "./Trial.ts"

/** A suite's own reporters would publish failures that are not real. The user's arguments follow, and so win. */
const auditArgs = ["--reporter=dot", "--retries=0", "--max-failures=0"]
/** The audit as a whole has the time limit. */
const longestTimerMs = 2 ** 31 - 1
const auditOptions = { timeoutMs: longestTimerMs, evidence: "never" } as const
const startFailures = /^(app_did_not_start|playwright_config_invalid|tests_unreadable|no_tests)$/

export const staleBuildAdvice =
  'The app serves a build that nothing redoes, so the faults never reach it. Give the command that builds it: --build "npm run build".'

const unlessBroken = <A, R>(effect: Effect.Effect<A, VeraError, R>) =>
  Effect.catchIf(
    effect,
    (error) => startFailures.test(error.code),
    () => Effect.succeed(undefined)
  )

/** Selects and runs tests in the scratch copy. It writes to no store: what it records lasts only as long as it does. */
export class Rig {
  runs = 0
  private readonly checkout: Checkout
  private readonly urls = new Set<string>()
  private startLimitMs = longestTimerMs

  constructor(
    original: Checkout,
    copy: string,
    private readonly ports: (checkout: Checkout) => Layer.Layer<Ports>,
    private maps: StoredMaps,
    private readonly build: string | undefined
  ) {
    this.checkout = {
      ...original,
      root: copy,
      cwd: join(copy, relative(original.root, original.cwd)),
      // No deployment has the copy's commit.
      environment: { ...original.environment, versionUrl: undefined },
      playwrightArgs: [...auditArgs, ...original.playwrightArgs]
    }
  }

  /** Opens the copy as it is now. `recorded` gathers the footprints of runs. */
  inWorkspace<A>(
    use: (workspace: Workspace) => Effect.Effect<A, VeraError, Ports>,
    recorded: Array<FootprintMap> = []
  ): Effect.Effect<A, VeraError> {
    return Effect.flatMap(readSnapshot(this.checkout.root), (snapshot) => {
      const checkout = { ...this.checkout, snapshot }
      return Effect.flatMap(loadWorkspace(checkout), use).pipe(
        Effect.provideService(FootprintStore, {
          load: Effect.succeed(this.maps),
          merge: (_, map) => Effect.sync(() => void recorded.push(map))
        }),
        Effect.provideService(RunStore, { add: () => Effect.void, recent: () => Effect.succeed([]) }),
        Effect.provide(this.ports(checkout))
      )
    })
  }

  /** Runs every test with no fault. Footprints that were fresh stay as they were, since they are what is audited. */
  readonly baseline = Effect.gen(this, function* () {
    const { root, environment } = this.checkout
    const projects = yield* this.inWorkspace((it) => Effect.succeed(it.suites.flatMap((suite) => suite.projects)))
    for (const project of projects) {
      const url = environment.baseUrl ?? project.baseUrl
      if (url && URL.canParse(url)) this.urls.add(url)
    }
    yield* this.prepare()
    yield* commitCopy(root)
    const outdated = yield* this.inWorkspace((it) => analyse(it, { base: "HEAD" }))
    const renewed = new Set(outdated.tests.map((test) => test.id))
    const recorded: Array<FootprintMap> = []
    const report = yield* this.inWorkspace((workspace) => {
      const startedAtMs = Date.now()
      let startMs: number | undefined
      const onEvent = ({ _tag }: RunEvent) => {
        if (_tag !== "Started") return
        startMs ??= Date.now() - startedAtMs
        // A fault may keep the app from ever answering, and suites allow it minutes.
        this.startLimitMs = 4 * startMs + 30_000
      }
      return runTests(workspace, { changed: [] }, { ...auditOptions, onEvent })
    }, recorded)
    this.runs++
    const map = mergeMaps(recorded, (row) => renewed.has(row.test))
    this.maps = { ...this.maps, layers: [...this.maps.layers, { name: null, map }] }
    const services = environment.origins?.map((url) => new URL(url).origin) ?? []
    for (const url of report.app?.urls ?? []) if (!services.includes(url)) this.urls.add(url)
    yield* refuseRunningApp(this.urls)
    if (report.app?.build === "stale") return yield* new VeraError({ code: "audit_failed", message: staleBuildAdvice })
    yield* commitCopy(root)
    return report
  })

  /** What `check` gives for one fault; undefined if it keeps the tests from being listed. */
  select(fault: Fault) {
    const selection = this.inWorkspace((it) => analyse(it, { base: "HEAD" }))
    return Effect.scoped(Effect.zipRight(plantFaults(this.checkout.root, [fault]), unlessBroken(selection)))
  }

  /** Runs tests with faults planted, until `isEnough`. Undefined if the app did not build or start. */
  run(faults: ReadonlyArray<Fault>, tests: ReadonlyArray<string>, isEnough = (_: Statuses) => false) {
    return Effect.gen(this, function* () {
      this.runs++
      yield* plantFaults(this.checkout.root, faults)
      yield* this.prepare()
      const { results, app } = yield* this.inWorkspace((workspace) => {
        const chosen = addNeeded(listTests(workspace.suites), new Map(tests.map((id) => [id, []])))
        const run = runTests(workspace, { tests: [...chosen.keys()], changed: [] }, auditOptions)
        return Effect.updateService(run, Executor, (executor) => this.cutShort(executor, isEnough))
      })
      if (app?.build === "stale") return yield* new VeraError({ code: "audit_failed", message: staleBuildAdvice })
      const statuses: Statuses = new Map(results.map(({ id, status }) => [id, status]))
      return results.every((it) => it.status === "cancelled") ? undefined : statuses
    }).pipe(unlessBroken, Effect.scoped)
  }

  private prepare() {
    const { root, cwd, environment, snapshot } = this.checkout
    return Effect.zipRight(
      refuseRunningApp(this.urls),
      this.build ? runBuild(this.build, cwd, { root, environment, envFiles: [...snapshot.ignored] }) : Effect.void
    )
  }

  private cutShort(executor: Executor["Type"], isEnough: (statuses: Statuses) => boolean): Executor["Type"] {
    const statuses = new Map<string, Status>()
    return {
      run: (job) => {
        const variantsLeft = new Map<string, number>()
        let hasStarted = false
        const isLast = (event: RunEvent) => {
          hasStarted ||= event._tag === "Started"
          if (event._tag === "Planned")
            for (const { id } of event.tests) variantsLeft.set(id, (variantsLeft.get(id) ?? 0) + 1)
          if (event._tag !== "Finished") return false
          const left = (variantsLeft.get(event.id) ?? 1) - 1
          variantsLeft.set(event.id, left)
          const { status } = event.outcome
          if (status === "failed" || (left === 0 && !statuses.has(event.id))) statuses.set(event.id, status)
          return isEnough(statuses)
        }
        const neverStarts = Effect.suspend(() => (hasStarted ? Effect.never : Effect.void))
        return executor
          .run(job)
          .pipe(Stream.takeUntil(isLast), Stream.interruptWhen(Effect.delay(neverStarts, this.startLimitMs)))
      }
    }
  }
}
