import { applyChanges, causeOf, reverseChanges, review } from "@vera/core/repair"
import { refuse } from "@vera/sdk/api"
import { printable } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Principal } from "../access/Principal.ts"
import type { InWorkspace } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { testRows } from "../test/testRows.ts"
import { tests } from "../test/tests.ts"
import { moveRepairs, repairRows } from "./repairRows.ts"

/** Locks in the order that every writer keeps: the project, the test, then the repair. */
export const lockRepair = Effect.fnUntraced(function* (scope: InWorkspace, repairId: string) {
  const { projectId, testId } = yield* repairRows(scope).get(repairId)
  yield* projectRows(scope).lock(projectId)
  const test = testId ? yield* testRows(scope).lock(testId) : undefined
  return { test, repair: yield* repairRows(scope).lock(repairId) }
})

/** A saved test gets a new version with the decision. A repository's is only marked. Call it in a transaction. */
export const decideRepair = Effect.fnUntraced(function* (
  principal: Principal,
  repairId: string,
  choice: "approve" | "reject" | "undo",
  isByPerson: boolean
) {
  const { test, repair } = yield* lockRepair(principal, repairId)
  const { status, changes } = repair
  if (status === "proving" || status === "refused")
    return yield* refuse("conflict", `The repair is ${status}, so it proposes nothing.`)
  if (!test && choice === "undo" && status === "applied")
    return yield* refuse("conflict", `The repair is in ${repair.file} now. Undo it in the repository.`)

  // An undo needs only the new locators to be in place. An approval needs the very test that was proved.
  const edited = test && applyChanges(test.definition, choice === "undo" ? reverseChanges(changes) : changes)
  const isEdited = test !== undefined && (!edited || (choice !== "undo" && test.revision !== repair.revision))
  const action = choice === "approve" && test ? "apply" : choice
  const next = review({ status, changes }, { action, isByPerson, isEdited })
  if (Either.isLeft(next)) {
    const { reason, message } = next.left
    return yield* refuse(reason === "needs-person" ? "session_required" : "conflict", message)
  }
  yield* moveRepairs(principal, next.right, principal.name, { id: repairId })
  if (test && edited && choice !== "reject") {
    const locators = changes.map(causeOf).join("; ")
    const note = printable(`${choice === "undo" ? "Undid the repair" : "Repaired"}: ${locators}`, 400)
    yield* tests.update(principal, { testId: test.id, revision: test.revision, definition: edited, note })
  }
  return yield* repairRows(principal).get(repairId)
})
