import { hash } from "node:crypto"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { cacheFile, cacheFolder, trimCache } from "@vera/catalog"
import { AppReport, type Run, RunStore, TestResult } from "@vera/core"
import { StepTest } from "@vera/core/steps"
import { FileRunStore, judgeResults } from "@vera/sdk"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type * as Scope from "effect/Scope"
import { type Failure, invalid, notFound } from "../call/ToolError.ts"
import type { Reply } from "../reply/Reply.ts"

const Outcome = Schema.Struct({
  status: Schema.Literal("passed", "failed", "incomplete", "nothing_ran"),
  reason: Schema.String,
  results: Schema.Array(TestResult),
  app: Schema.optional(AppReport),
  warnings: Schema.Array(Schema.String),
  environment: Schema.optional(Schema.String),
  role: Schema.optional(Schema.String),
  /** The steps of a scenario, so that it can be saved. Null if they hold a secret. */
  scenario: Schema.optional(Schema.NullOr(StepTest))
})
export type Outcome = typeof Outcome.Type

const LocalRun = Schema.Struct({
  version: Schema.Literal(1),
  id: Schema.String,
  startedAtMs: Schema.Number,
  ...Outcome.fields
})
export type LocalRun = typeof LocalRun.Type

/** Long work that is no run of tests, such as an inspection. It enters no history. */
export interface Aside {
  readonly reply: Reply
}

const idOf = (key: string) => `local-${hash("sha256", key).slice(0, 10)}`

const kept = { files: 50, bytes: 50 * 2 ** 20 }

export const isLocalId = (id: string): boolean => /^local-[0-9a-z]+$/.test(id)

export const statusOf = ({
  exitCode,
  results
}: {
  exitCode: number
  results: ReadonlyArray<TestResult>
}): Outcome["status"] => {
  if (exitCode !== 0) return exitCode === 3 ? "failed" : "incomplete"
  return results.some(({ status }) => status === "passed" || status === "flaky") ? "passed" : "nothing_ran"
}

const fromCommandLine = ({ startedAtMs, results, app, doubt, environment, verification }: Run): LocalRun => {
  const { exitCode, exitReason: reason } = judgeResults(results, doubt ? [doubt] : [])
  const status = statusOf({ exitCode, results })
  return {
    version: 1,
    id: `local-${startedAtMs}`,
    startedAtMs,
    status,
    reason,
    results,
    app,
    warnings: [],
    environment,
    ...verification
  }
}

const signatureOf = ({ results }: Pick<Run, "results">) => results.map((it) => `${it.id} ${it.durationMs}`).join()

/** The runs of a checkout: those that tools start, which go on when their call ends, and the command line's. */
export class LocalRuns {
  private readonly live = new Map<string, Fiber.RuntimeFiber<LocalRun | Aside, Failure>>()

  constructor(
    private readonly root: string,
    private readonly scope: Scope.Scope
  ) {}

  private stored(id: string) {
    return isLocalId(id) ? cacheFile(this.root, `mcp/${id}.json`).read(LocalRun) : undefined
  }

  /** Gives the run's id at once. A key that has a run starts no other, unless that one could not start. */
  start(key: string, work: Effect.Effect<Outcome, Failure>): Effect.Effect<string> {
    const id = idOf(key)
    const run = Effect.gen(this, function* () {
      const ended: LocalRun = { version: 1, id, startedAtMs: Date.now(), ...(yield* work) }
      cacheFile(this.root, `mcp/${id}.json`).write(ended)
      trimCache(this.root, "mcp", kept)
      return ended
    })
    return this.fork(id, run)
  }

  startAside(key: string, work: Effect.Effect<Reply, Failure>): Effect.Effect<string> {
    return this.fork(
      idOf(key),
      Effect.map(work, (reply) => ({ reply }))
    )
  }

  private fork(id: string, run: Effect.Effect<LocalRun | Aside, Failure>) {
    return Effect.gen(this, function* () {
      const exit = this.live.get(id)?.unsafePoll()
      const isVoid = exit && Exit.isFailure(exit) && !Exit.isInterrupted(exit)
      if ((this.live.has(id) && !isVoid) || this.stored(id)) return id
      for (const [old, fiber] of [...this.live].slice(0, -kept.files)) if (fiber.unsafePoll()) this.live.delete(old)
      this.live.set(id, yield* Effect.forkIn(Effect.interruptible(run), this.scope))
      return id
    }).pipe(Effect.uninterruptible)
  }

  get running(): Array<string> {
    return [...this.live].flatMap(([id, fiber]) => (fiber.unsafePoll() ? [] : id))
  }

  /** Those that have ended, newest first. */
  readonly recent: Effect.Effect<Array<LocalRun>, Failure> = Effect.gen(this, function* () {
    const names = Option.liftThrowable(() => readdirSync(join(cacheFolder(this.root), "mcp")))()
    const own = Option.getOrElse(names, () => []).flatMap((name) => this.stored(name.replace(/\.json$/, "")) ?? [])
    const known = new Set(own.map(signatureOf))
    const all = yield* Effect.provide(
      Effect.flatMap(RunStore, (it) => it.recent(kept.files)),
      FileRunStore(this.root)
    )
    const others = all.filter((it) => !known.has(signatureOf(it))).map(fromCommandLine)
    return [...own, ...others].sort((a, b) => b.startedAtMs - a.startedAtMs)
  })

  /** The run once it has ended, or nothing at the timeout. It fails as the run did, if that could not start. */
  wait(id: string, timeoutMs: number): Effect.Effect<LocalRun | Aside | undefined, Failure> {
    return Effect.gen(this, function* () {
      const fiber = this.live.get(id)
      if (!fiber) {
        const found = this.stored(id) ?? (yield* this.recent).find((it) => it.id === id)
        return (
          found ?? (yield* notFound(`There is no run "${id}" in this checkout, which keeps its last ${kept.files}.`))
        )
      }
      yield* Effect.timeoutOption(Fiber.await(fiber), timeoutMs)
      const exit = fiber.unsafePoll()
      if (!exit || !Exit.isInterrupted(exit)) return exit ? yield* exit : undefined
      return {
        version: 1,
        id,
        startedAtMs: 0,
        status: "incomplete",
        reason: "It was cancelled.",
        results: [],
        warnings: []
      }
    })
  }

  /** A run of tests or of a scenario, or nothing while it goes on. */
  get(id: string): Effect.Effect<LocalRun | undefined, Failure> {
    return Effect.flatMap(this.wait(id, 0), (run) =>
      run && "reply" in run ? invalid("This is no run of tests. wait_for_run gives its outcome.") : Effect.succeed(run)
    )
  }

  cancel(id: string): Effect.Effect<void> {
    const fiber = this.live.get(id)
    return fiber ? Effect.asVoid(Fiber.interrupt(fiber)) : Effect.void
  }
}
