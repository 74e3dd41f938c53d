import type { Refusal, RepairJob } from "@vera/core/repair"
import { isMutating, roleOf } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import { asRefusals } from "../access/implement.ts"
import { systemPrincipal } from "../access/Principal.ts"
import { claimedForQuestion } from "../ai/askModel.ts"
import { chooseElement } from "../ai/chooseElement.ts"
import { hasModelKey } from "../ai/modelKeys.ts"
import { notify, Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { queueErrand } from "../run/queueErrand.ts"
import { runRows } from "../run/runRows.ts"
import { lookUntil } from "../run/waitFor.ts"
import { type RepairRow, repairRows } from "./repairRows.ts"

/** Each choice costs a request and another proof. */
const mostChoices = 3

/** Leaves a refusal's question for the model, if there is one that has not had it. The repair stays `proving`. */
export const leaveForModel = Effect.fnUntraced(function* (
  scope: InWorkspace,
  id: string,
  why: Refusal,
  { choices = [] }: RepairJob
) {
  const { question } = why
  if (!question || choices.length >= mostChoices || choices.some(({ locator }) => locator === question.locator))
    return false
  if (!(yield* hasModelKey(scope))) return false
  yield* repairRows(scope).update(id, { refusal: why, askingUntil: new Date(0) })
  return true
})

const isAsking = (sql: Sql) => sql`status = 'proving' and asking_until is not null`

/** Waits while the model has a repair's question, and says whether it had. */
export const awaitModel = Effect.fnUntraced(function* (scope: InWorkspace, id: string, timeoutMs = 25_000) {
  const asking = repairRows(scope).count({ id }, isAsking(yield* Sql))
  return (
    (yield* asking) > 0 &&
    (yield* Effect.as(
      lookUntil(id, timeoutMs, asking, (count) => count === 0),
      true
    ))
  )
})

const ask = Effect.fnUntraced(function* (
  repair: InWorkspace & Pick<RepairRow, "id" | "projectId" | "environmentId" | "proofRunId" | "refusal">
) {
  const sql = yield* Sql
  const { id, projectId, environmentId, proofRunId, refusal: why } = repair
  const end = (values: Record<string, unknown>) =>
    Effect.zipLeft(
      repairRows(repair).updateAll({ ...values, askingUntil: null }, { id, proofRunId }, isAsking(sql)),
      notify(id)
    )
  const stand = (note: string) => end({ status: "refused", refusal: { ...why, message: `${why?.message} ${note}` } })
  const prove = Effect.gen(function* () {
    const { work, name } = yield* runRows(repair).get(`${proofRunId}`)
    if (work?.kind !== "repair" || !why?.question) return yield* stand("")
    const { xpath, reason } = yield* chooseElement(repair, projectId, why.question)
    if (xpath === null) return yield* stand(`The model chose none either: ${reason}`)
    const errand = queueErrand(systemPrincipal(repair.workspaceId, "Vera"), {
      ...{ source: "repair", name, role: roleOf(work.job), isOnceOnly: isMutating(work.job.test) },
      environment: yield* readEnvironment(repair, projectId, environmentId),
      work: { ...work, choices: [...(work.choices ?? []), { locator: why.question.locator, xpath }] }
    })
    return yield* sql.withTransaction(Effect.flatMap(errand, (next) => end({ proofRunId: next, refusal: null })))
  })
  yield* Effect.catchAll(asRefusals(prove), ({ message }) => stand(`The model could not be asked. ${message}`))
})

/** Puts each waiting question to its workspace's model, and has the choice proved like any other repair. */
export const askAboutRepairs = Effect.gen(function* () {
  const sql = yield* Sql
  const claimed = yield* sql<Parameters<typeof ask>[0]>`
    update repairs set asking_until = ${claimedForQuestion(sql)}
    where id in (
      select id from repairs where status = 'proving' and asking_until < now() order by id limit 4 for no key update skip locked)
    returning *`
  for (const repair of claimed) yield* Effect.forkScoped(Effect.ignoreLogged(ask(repair)))
})
