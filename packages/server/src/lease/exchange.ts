import type { WorkResult } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import { batched } from "../database/batched.ts"
import { planOnce, Sql } from "../database/Database.ts"
import { Tickets } from "../queue/Tickets.ts"
import { closeDelivery, resultColumns } from "../run/endRuns.ts"
import { queueOf } from "../run/runRows.ts"
import { Settings } from "../settings/Settings.ts"
import { type Executor, expiry, tokenOf } from "./heldBy.ts"

/** An executor brings a result, asks for a run, or both. With both, it gets a run only if its result was written. */
interface Visit {
  readonly executor: Executor
  readonly brings?: { readonly held: Held; readonly result: WorkResult }
  readonly takes: boolean
}

interface Outcome {
  /** The workspace of the run that was given its result. */
  readonly endedIn: string | null
  /** A ticket can outlive its run's wait, as when a project is deleted, and then brings no lease. */
  readonly hadTicket: boolean
  /** Not yet decoded. */
  readonly lease: Held | undefined
}

/**
 * Serves visits to one queue in one statement. A result is written if its run is running under its lease; a stage must
 * be moved on in the same transaction. Those who wait hear of a lease from its first renewal.
 */
export const exchange = Effect.fnUntraced(function* (
  visits: NonEmptyReadonlyArray<Visit>,
  stages: "with stages" | "without stages"
) {
  const [sql, tickets, { leaseSeconds }] = [yield* Sql, yield* Tickets, yield* Settings]
  const startedAt = new Date().toISOString()
  const given = visits.map(({ executor, brings, takes }, at) => {
    const {
      status = null,
      message = null,
      durationMs = null,
      result = null
    } = brings ? resultColumns(brings.result) : {}
    const delivery = JSON.stringify([{ executor: executor.name, startedAt, outcome: "running" }])
    return sql`(${at}::int, ${executor.id}, ${takes}::boolean, ${delivery}::jsonb, ${brings?.held.runId ?? null}::uuid,
      ${brings ? tokenOf(brings.held) : null}::uuid, ${status}, ${message}, ${durationMs}::float8, ${result}::text)`
  })
  // Rows are locked in the order that a cancellation takes them in.
  const rows = yield* sql<Omit<Outcome, "lease"> & Held>`${planOnce}
    with given (at, holder, takes, delivery, held_id, token, outcome, words, took, whole) as (values ${sql.csv(given)}),
    ended as (
      update runs set ${closeDelivery(sql, "finished")}, status = outcome, message = words, duration_ms = took,
        result = whole::json, progress = null, finished_at = now()
      from (
        select given.* from given join runs on id = held_id and lease_holder = holder and lease_token = token
        where status = 'running' and (not is_stage or ${stages === "with stages"})
        order by project_id, id for no key update of runs) as held
      where id = held_id returning at, workspace_id as ended_in),
    taker as (
      select at, holder, delivery, row_number() over () as turn from given
      where takes and (held_id is null or at in (select at from ended))),
    ticket as (${tickets.take(queueOf(visits[0].executor), visits.length, { only: sql`(select count(*) from taker)` })}),
    given_ticket as (select * from taker join (select id as run_id, row_number() over () as turn from ticket) as it using (turn)),
    leased as (
      update runs set status = 'running', lease_token = gen_random_uuid(), lease_holder = holder,
        ${expiry(sql, leaseSeconds)}, deliveries = deliveries || delivery, started_at = now()
      from given_ticket where id = run_id and status = 'queued'
      returning at, run_id, lease_token as token, workspace_id, environment_id, name, role, work, is_once_only)
    select leased.*, ended_in, at in (select at from given_ticket) as had_ticket
    from given left join ended using (at) left join leased using (at) order by given.at`
  return rows.map(
    ({ endedIn, hadTicket, ...run }): Outcome => ({
      endedIn,
      hadTicket,
      lease: run.runId ? Object.assign(run, { ttlMs: leaseSeconds * 1000 }) : undefined
    })
  )
})

/**
 * The runs of a project are counted in one row, which is locked until the disk has the commit, so the visits that come
 * meanwhile share the next one. Those that bring no result need not wait for that row.
 */
export const exchangeTogether = batched(
  (visits: NonEmptyReadonlyArray<Visit>) => exchange(visits, "without stages"),
  ({ executor, brings }) => `${queueOf(executor)} ${brings !== undefined}`
)
