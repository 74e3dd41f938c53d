import { type Disposition, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { baselineOf } from "./baseline.ts"
import { changeSightings, changeStates, viewOf } from "./radarRows.ts"

/** Accepting a change advances the baseline, and taking that back restores it. Call it with the project's row locked. */
export const reviewChange = Effect.fnUntraced(function* (
  principal: Principal,
  which: { readonly projectId: string; readonly id: string },
  disposition: Disposition
) {
  const sql = yield* Sql
  const change = yield* changeSightings(principal).get(which)
  const { id, kind, pattern, was, now } = change
  if (change.disposition === disposition) return
  const isAccepting = disposition === "expected"
  const isOvertaken =
    !change.isCurrent &&
    (kind === "broken" || (yield* changeStates(principal).find(viewOf(change), { pattern }, sql`id > ${id}`)))
  if (isOvertaken)
    return yield* refuse("conflict", `${pattern} has changed again since this was accepted, so that stands.`)
  const movesBaseline = kind !== "broken" && (isAccepting || change.disposition === "expected")
  if (movesBaseline) {
    const [baseline, sighting] = [baselineOf(principal, change), isAccepting ? now : was]
    yield* sighting ? baseline.put([sighting]) : baseline.remove([pattern])
  }
  const isReviewed = disposition !== "unreviewed"
  yield* changeStates(principal).update(id, {
    disposition,
    isCurrent: !(movesBaseline && isAccepting),
    reviewedBy: isReviewed ? principal.name : null,
    reviewedAt: isReviewed ? new Date() : null
  })
})
