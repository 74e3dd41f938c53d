import { RunDetail } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { table } from "../database/table.ts"
import { suiteRunRows } from "../suite/suiteRunRows.ts"
import { cancelRuns } from "./endRuns.ts"
import { sendTickets } from "./queueRuns.ts"
import { RunState } from "./runRows.ts"

const stageRows = table("runs", Schema.Struct({ ...RunState.fields, ...RunDetail.pick("work", "result").fields }), {
  noun: "run"
})

/**
 * Call it in the transaction that ends a stage. If that passed, the next is queued with every value stored so far;
 * otherwise the rest are cancelled.
 */
export const advanceStages = Effect.fnUntraced(function* (ended: RunState) {
  const { suiteRunId } = ended
  if (!ended.isStage || !suiteRunId) return
  const stages = yield* stageRows(ended).all({ suiteRunId })
  const next = stages.find(({ isHeld, status }) => isHeld && status === "queued")
  if (next?.work?.kind !== "steps") return
  const stop = (why: string) => cancelRuns(ended, { suiteRunId }, `It did not run, since ${why}.`)
  if (ended.status !== "passed" && ended.status !== "flaky") return yield* stop(`"${ended.name}" did not pass`)
  if (stages.length < (yield* suiteRunRows(ended).get(suiteRunId)).counts.total)
    return yield* stop("another stage's project was deleted")
  const stored = stages.flatMap(({ result }) => (result?.kind === "steps" ? Object.entries(result.values) : []))
  const { job } = next.work
  const work = { ...next.work, job: { ...job, variables: { ...Object.fromEntries(stored), ...job.variables } } }
  yield* sendTickets(yield* stageRows(ended).updateAll({ work, isHeld: false }, { id: next.id }), "ahead")
})
