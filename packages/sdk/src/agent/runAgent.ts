import { randomUUID } from "node:crypto"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import type { SuiteRun } from "../api/runs/SuiteRun.ts"
import { ask, insist } from "../team/ask.ts"
import { buildAt } from "../team/buildOf.ts"
import { variable } from "../team/findConnection.ts"
import { awaitSuiteRun } from "../team/followSuiteRun.ts"
import { settingsOf } from "../team/settingsOf.ts"
import type { VeraOptions } from "../Vera.ts"
import type { AgentEvent, AgentRun } from "./AgentEvent.ts"
import { type DrainVerdict, judgeDrain } from "./judgeDrain.ts"
import { type AgentSetting, openAgent } from "./openAgent.ts"

export interface DrainOptions extends AgentSetting {
  /** No run is taken after this long, and those in hand finish. 0 or absent is no limit. */
  readonly timeoutMs?: number | undefined
  /** It ends after this many polls in a row, of 25 seconds each, that find nothing. By default 2; 0 does not wait. */
  readonly idleExits?: number | undefined
  /** Queues this suite, by name or id, and ends when the suite has, with its verdict. */
  readonly suite?: string | undefined
  /** The id of the suite's project. By default `VERA_PROJECT_ID`, or the settings' `projectId`. */
  readonly project?: string | undefined
}

export interface DrainReport extends DrainVerdict {
  readonly runs: ReadonlyArray<AgentRun>
  readonly hasTimedOut: boolean
  /** How many runs still waited at a timeout; null if the server did not say. */
  readonly leftQueued: number | null
  readonly suiteRun: SuiteRun | null
}

/** How long a drain bears a server that is away. */
const patienceMs = 60_000

/** Executes queued runs until it is interrupted, which returns those in hand to the queue. */
export const startAgent = (options: VeraOptions, given: AgentSetting): Effect.Effect<void, VeraError> =>
  Effect.gen(function* () {
    const { work } = yield* openAgent(options, (yield* settingsOf(options.cwd)).config, given)
    yield* work({})
  }).pipe(Effect.scoped)

/** Executes queued runs until the queue is quiet, or its suite has ended. */
export const drainQueue = (options: VeraOptions, given: DrainOptions): Effect.Effect<DrainReport, VeraError> =>
  Effect.gen(function* () {
    const { suite, timeoutMs, idleExits = 2 } = given
    const { config } = yield* settingsOf(options.cwd)
    const runs: Array<AgentRun> = []
    const onEvent = (event: AgentEvent) => {
      if (event._tag === "Ran") runs.push(event.run)
      given.onEvent?.(event)
    }
    const { client, work } = yield* openAgent(options, config, { ...given, onEvent })

    const projectId = given.project ?? variable("VERA_PROJECT_ID") ?? config.projectId
    const queue = (suite: string) =>
      Effect.flatMap(buildAt(options.cwd), (build) =>
        insist(
          client.leases.startSuite({
            suite,
            projectId,
            environment: options.env,
            ...build,
            idempotencyKey: randomUUID()
          })
        )
      )
    const queued = suite === undefined ? undefined : yield* queue(suite)
    if (queued) onEvent({ _tag: "Queued", suiteRun: queued })
    // A quiet queue does not end a suite: another agent may hold its runs, and may give them back.
    const ending = queued
      ? { until: Effect.ignore(awaitSuiteRun(client, queued)) }
      : { idleExits: Math.max(1, idleExits), pollMs: idleExits === 0 ? 250 : undefined }
    const hasTimedOut = (yield* work({ ...ending, timeoutMs, patienceMs })) === "timeout"

    const suiteRun = queued ? yield* insist(client.suiteRuns.wait({ suiteRunId: queued.id, timeoutMs: 0 }), 5000) : null
    const leftQueued = hasTimedOut
      ? yield* Effect.match(ask(client.leases.queued(), 5000), { onSuccess: (it) => it.runs, onFailure: () => null })
      : 0
    return { ...judgeDrain(runs, suiteRun?.status), runs, hasTimedOut, leftQueued, suiteRun }
  }).pipe(Effect.scoped)
