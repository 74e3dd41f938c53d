import { isMutating, type Narrowing, roleOf, type StepJob, type StepTest } from "@vera/core/steps"
import {
  type ProjectEnvironment,
  type RunOptions,
  type RunSource,
  refuse,
  type SavedTest,
  type Work
} from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { newId } from "../database/table.ts"
import { jobEnvironment } from "../environment/readEnvironment.ts"
import { refuseCredentials } from "../environment/refuseCredentials.ts"
import { Tickets } from "../queue/Tickets.ts"
import { Settings } from "../settings/Settings.ts"
import { insertRuns, recordColumns } from "./insertRuns.ts"
import { queueOf, type RunState, runStates } from "./runRows.ts"

const mostQueued = 50_000

/** One test to run, and where. */
export interface Planned extends Pick<StepJob, "role" | "variables"> {
  readonly environment: ProjectEnvironment
  readonly source: Exclude<RunSource, "upload">
  readonly definition: StepTest
  readonly testKey?: string | null | undefined
  readonly revision?: number | null | undefined
  readonly file?: string | null | undefined
  /** Makes it an inspection of the page that the steps leave. */
  readonly narrowing?: Narrowing | undefined
}

export const plannedFrom = (
  { id, revision, definition }: Pick<SavedTest, "id" | "revision" | "definition">,
  environment: ProjectEnvironment
): Planned => ({ environment, source: "saved", definition, testKey: id, revision })

export const jobOf = (planned: Planned, options: RunOptions, isAlone: boolean): StepJob => {
  const environment = jobEnvironment(planned.environment)
  const variables = { ...options.variables, ...planned.variables }
  return {
    test: planned.definition,
    environment: { ...environment, baseUrl: options.baseUrl ?? environment.baseUrl },
    role: planned.role,
    variables: Object.keys(variables).length > 0 ? variables : undefined,
    evidence: options.evidence ?? (isAlone ? "always" : "failures"),
    retries: options.retries
  }
}

/** Somebody is waiting for a lone run, and a run that was begun before is overdue: both go ahead of suites. */
export const sendTickets = (
  runs: ReadonlyArray<Pick<RunState, "id" | "workspaceId" | "runTarget">>,
  place: "ahead" | "behind"
) =>
  Effect.flatMap(Tickets, (tickets) =>
    Effect.forEach(Object.entries(Arr.groupBy(runs, queueOf)), ([queue, some]) =>
      tickets.send(
        queue,
        some.map(({ id }) => ({ id, priority: place === "ahead" ? 1 : 0 }))
      )
    )
  )

export const checkRoom = Effect.fnUntraced(function* (principal: Principal, more: number) {
  const sql = yield* Sql
  const queued = yield* runStates(principal).count({ status: "queued" }, sql`finished_at is null`)
  if (queued + more > mostQueued)
    return yield* refuse(
      "queue_full",
      `A workspace can have ${mostQueued} runs waiting, and this one has ${queued}. Start an agent, or cancel some.`
    )
})

export const checkAccepted = Effect.fnUntraced(function* (planned: ReadonlyArray<Planned>, { baseUrl }: RunOptions) {
  yield* refuseCredentials(baseUrl)
  const isUnsaved = ({ source, environment }: Planned) =>
    source !== "saved" && source !== "inspection" && environment.runTarget === "server"
  if ((yield* Settings).unsavedSteps === "agents" && planned.some(isUnsaved))
    return yield* refuse(
      "scenario_cloud_only",
      'This server\'s workers run only saved tests. Save the steps as a test and run that, or use an environment whose runTarget is "agent".'
    )
})

export type Placement = { readonly runId: string } | { readonly suiteRunId: string; readonly isStaged: boolean }

/** Makes the runs and their tickets. Of stages, only the first gets a ticket. Call it in a transaction. */
export const queueRuns = Effect.fnUntraced(function* (
  principal: Principal,
  planned: ReadonlyArray<Planned>,
  options: RunOptions,
  placement: Placement
) {
  yield* checkAccepted(planned, options)
  yield* checkRoom(principal, planned.length)
  const isAlone = "runId" in placement
  const isStage = !isAlone && placement.isStaged
  const rows = planned.map((it, index) => {
    const job = jobOf(it, options, isAlone)
    const { narrowing } = it
    const hasOwnUrl = job.environment.baseUrl !== it.environment.settings.baseUrl
    return {
      ...recordColumns(principal, it.definition.name, options),
      id: isAlone ? placement.runId : newId(),
      workspaceId: principal.workspaceId,
      projectId: it.environment.projectId,
      suiteRunId: isAlone ? null : placement.suiteRunId,
      status: "queued",
      source: it.source,
      testKey: it.testKey ?? null,
      revision: it.revision ?? null,
      file: it.file ?? null,
      role: roleOf(job) ?? null,
      environment: it.environment.name,
      environmentId: it.environment.id,
      runTarget: it.environment.runTarget,
      baseUrl: job.environment.baseUrl ? oneLine(job.environment.baseUrl, 2000) : null,
      hasOwnUrl,
      isTypical: !hasOwnUrl && !isStage && job.role === undefined && job.variables === undefined,
      isOnceOnly: isMutating(job.test),
      isStage,
      isHeld: isStage && index > 0,
      work: JSON.stringify((narrowing ? { kind: "inspect", job, narrowing } : { kind: "steps", job }) satisfies Work)
    }
  })
  yield* insertRuns(principal, rows)
  yield* sendTickets(isStage ? rows.slice(0, 1) : rows, isAlone ? "ahead" : "behind")
})
