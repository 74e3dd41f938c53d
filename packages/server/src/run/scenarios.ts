import { suggestNames } from "@vera/core"
import { checkTest, describePath, roleOf, type StepJob } from "@vera/core/steps"
import { ApiError, api, type RunOptions, refuse, ScenarioLimits } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, table } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { testRows } from "../test/testRows.ts"
import { tests } from "../test/tests.ts"
import { readWorkspace } from "../workspace/readWorkspace.ts"
import { onlyOnce } from "./onlyOnce.ts"
import { jobOf, type Planned, queueRuns } from "./queueRuns.ts"
import { readRun, runOrigins, runStates } from "./runRows.ts"

const limitRows = table("scenario_limits", ScenarioLimits, { noun: "limit" })

const limitsOf = (scope: InWorkspace) =>
  Effect.map(limitRows(scope).find(), (limits) => limits ?? { isEnabled: true, perHour: 120 })

/** Call it in the transaction that queues a scenario, which it makes others wait for. */
export const checkScenarioBounds = Effect.fnUntraced(function* (scope: InWorkspace) {
  const sql = yield* Sql
  const { isEnabled, perHour } = yield* limitsOf(scope)
  const instead = "or save the steps as a test and run that"
  if (!isEnabled)
    return yield* refuse("scenario_runs_disabled", `An admin has turned scenarios off. Ask for them, ${instead}.`)
  yield* readWorkspace(scope, "lock")
  const open = yield* runStates(scope).find({ source: "scenario", finishedAt: null })
  if (open)
    return yield* refuse(
      "scenario_already_running",
      `A workspace runs one scenario at a time, and run ${open.id} is ${open.status}. Wait for it, cancel it, ${instead}.`
    )
  const [oldest] = yield* sql<{ seconds: number }>`
    select ceil(extract(epoch from created_at + interval '1 hour' - now()))::int as seconds from runs
    where ${inWorkspace(sql, scope, "runs")} and source = 'scenario' and created_at > now() - interval '1 hour'
    order by created_at desc offset ${perHour - 1} limit 1`
  if (oldest)
    return yield* new ApiError({
      code: "scenario_rate_limited",
      message: `This workspace's limit is ${perHour} scenarios an hour. Wait ${oldest.seconds} seconds, ${instead}.`,
      retryAfterSeconds: oldest.seconds
    })
})

export const refuseUnrunnable = ({ test, environment, variables }: Omit<StepJob, "evidence">) => {
  const problems = checkTest(test, environment, variables)
    .slice(0, 10)
    .map(({ path, message }) => ({ path: describePath(path), message }))
  const message = problems.map((it) => `${it.path}: ${it.message}`).join("\n")
  return problems.length > 0 ? new ApiError({ code: "steps_invalid", message, problems }) : Effect.void
}

/** Queues steps that no test holds, under the bounds on scenarios if they are one. */
export const queueUnsaved = Effect.fnUntraced(function* (
  principal: Principal,
  planned: Planned,
  options: RunOptions,
  runId: string
) {
  // Steps that cannot run are told so at once, and use up none of the hour's scenarios.
  const job = jobOf(planned, options, true)
  yield* refuseUnrunnable(job)
  const [role, { name, roles }] = [roleOf(job), planned.environment]
  if (role !== undefined && !roles.includes(role)) {
    const advice = suggestNames(role, roles, 'Add it with "vera-agent role push".')
    return yield* refuse("role_not_found", `There is no role "${role}" in "${name}". ${advice}`)
  }
  if (planned.source === "scenario") yield* checkScenarioBounds(principal)
  yield* queueRuns(principal, [planned], options, { runId })
})

export const scenarios = implement(api.scenarios, {
  *limits(principal) {
    return yield* limitsOf(principal)
  },
  *setLimits(principal, limits) {
    return yield* limitRows(principal).put({ workspaceId: principal.workspaceId }, limits)
  },
  *run(principal, input) {
    const { projectId, definition, role, ...options } = input
    const queue = Effect.fnUntraced(function* (runId: string) {
      const environment = yield* readEnvironment(principal, projectId, options.environment)
      const planned: Planned = { environment, source: "scenario", definition, role }
      yield* queueUnsaved(principal, planned, options, runId)
    })
    return yield* readRun(principal, yield* onlyOnce(principal, "scenarios.run", input, queue))
  },
  *promote(principal, { runId, name, tags }) {
    const { source, work, projectId, promotedTo } = yield* runOrigins(principal).lock(runId)
    if (source !== "scenario" || work?.kind !== "steps") return yield* refuse("conflict", "This run is not a scenario.")
    const earlier = promotedTo && (yield* testRows(principal).find({ id: promotedTo }))
    if (earlier) return earlier
    // The role and variables that it ran with are part of what was observed.
    const { test, role = test.role, variables } = work.job
    const definition = {
      ...test,
      name: name ?? test.name,
      tags: tags ? [...new Set([...(test.tags ?? []), ...tags])] : test.tags,
      role,
      variables: variables ? { ...test.variables, ...variables } : test.variables
    }
    const saved = yield* tests.create(principal, { projectId, definition, note: `Promoted from run ${runId}` })
    yield* runStates(principal).update(runId, { promotedTo: saved.id })
    return saved
  }
})
