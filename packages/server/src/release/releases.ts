import { type Status, type TestResult, variantKey } from "@vera/core"
import type { StepJob } from "@vera/core/steps"
import { joinEvidence, judgeRelease } from "@vera/sdk"
import { api, CheckedRelease, Id, ReleaseFacts, type ServerEvidence } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, inWorkspace, table } from "../database/table.ts"
import { environmentRows } from "../environment/readEnvironment.ts"
import { quarantineRows } from "../history/quarantine.ts"
import { issueRows } from "../issue/issues.ts"
import { projectRows } from "../project/projectRows.ts"

const releaseRows = table("releases", Schema.Struct({ id: Schema.String, facts: ReleaseFacts }), { noun: "release" })
const checkedRows = table("releases", CheckedRelease, { noun: "release" })
const isId = Schema.is(Id)

interface Witness {
  readonly testKey: string
  readonly name: string
  readonly environment: string
  readonly status: Status
  readonly result: { readonly variants?: TestResult["variants"] } | null
  readonly atMs: number
  readonly isInDoubt: boolean
  /** Of a run that the caller set apart from the test as it is written. */
  readonly work: { readonly job: Pick<StepJob, "role" | "variables"> } | null
}

const readEvidence = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string, commit: string) {
  const sql = yield* Sql
  yield* projectRows(scope).get(projectId)
  const issues = yield* issueRows(scope).all(
    { projectId, severity: "critical" },
    sql.in("status", ["open", "in_progress"])
  )
  const quarantined = yield* quarantineRows(scope).all({ projectId }, sql`expires_at > now()`)
  const environments = yield* environmentRows(scope).all({ projectId })
  // A stage, or a trial with another role or variables, says nothing of the test as it is written. A preview does.
  // A run that has yet to end is evidence that is missing, as a cancelled one is.
  const runs = yield* sql<Witness>`
    select runs.test_key, runs.name, runs.environment,
      case when runs.finished_at is null then 'cancelled' else runs.status end as status,
      case when runs.source = 'upload' and runs.test_key like 'playwright:%' then runs.result end as result,
      (extract(epoch from coalesce(runs.finished_at, now())) * 1000)::float8 as at_ms,
      runs.source = 'upload' and suite_runs.problem is not null as is_in_doubt,
      case when not runs.is_typical then runs.work end as work
    from runs left join suite_runs on suite_runs.id = runs.suite_run_id
    where ${inWorkspace(sql, scope, "runs")} and runs.project_id = ${projectId} and runs.commit = ${commit}
      and not runs.is_dirty and not runs.is_stage and runs.test_key is not null
      and (runs.is_typical or runs.source <> 'upload')
    order by runs.id`
  const asWritten = runs.filter(({ work }) => work?.job.role === undefined && work?.job.variables === undefined)
  const outcomes = asWritten.flatMap(({ testKey: test, environment, result, atMs, isInDoubt, ...run }) =>
    (
      result?.variants?.map((it) => ({ variant: variantKey(it), status: it.status })) ?? [
        { variant: null, status: run.status }
      ]
    )
      // A run in doubt, such as one against a stale build, can show a failure but not a pass.
      .flatMap((it) =>
        isInDoubt && it.status !== "failed" ? [] : { test, environment: environment || undefined, atMs, ...it }
      )
  )
  // Its source is an upload when `verify` ran it.
  const saved = new Map(runs.flatMap(({ testKey, name }) => (isId(testKey) ? [[testKey, name] as const] : [])))
  return {
    issues: issues.map(({ number, title }) => `#${number} ${title}`),
    quarantined: quarantined.map(({ testKey }) => testKey),
    defaultEnvironment: environments.find((it) => it.isDefault || environments.length === 1)?.name,
    outcomes,
    savedTests: Array.from(saved, ([id, name]) => ({ id, name }))
  } satisfies ServerEvidence
})

export const releases = implement(api.releases, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* checkedRows(principal).page(paging, [{ projectId }])
  },
  *evidence(principal, { projectId, commit }) {
    return yield* readEvidence(principal, projectId, commit)
  },
  *put(principal, { facts, ...key }) {
    yield* projectRows(principal).get(key.projectId)
    yield* releaseRows(principal).put(key, { facts })
  },
  *get(principal, { projectId, commit }) {
    const evidence = yield* readEvidence(principal, projectId, commit)
    // Until a checkout has said which tests there are, the impact is unknown, and so nothing ships.
    const { facts = { tests: [], outcomes: [], limits: {} } } =
      (yield* releaseRows(principal).find({ projectId, commit })) ?? {}
    return judgeRelease(joinEvidence({ commit }, facts, evidence, Date.now()), facts.limits)
  }
})
