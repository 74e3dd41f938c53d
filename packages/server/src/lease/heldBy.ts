import { Id, type RunTarget, refuse } from "@vera/sdk/api"
import type { Held } from "@vera/sdk/worker"
import * as Schema from "effect/Schema"
import type { Principal } from "../access/Principal.ts"
import type { Sql } from "../database/Database.ts"

/** Who takes runs: an agent takes its workspace's, and the server's own workers take every workspace's. */
export type Executor = { readonly id: string; readonly name: string } & (
  | { readonly runTarget: Extract<RunTarget, "agent">; readonly workspaceId: string }
  | { readonly runTarget: Extract<RunTarget, "server">; readonly workspaceId?: undefined }
)

export const agentOf = ({ tokenId, name, workspaceId }: Principal): Executor => ({
  id: `${tokenId}`,
  name,
  runTarget: "agent",
  workspaceId
})

const isId = Schema.is(Id)

/** Text that is no token matches no row. */
export const tokenOf = ({ token }: Held) => (isId(token) ? token : null)

/** The condition that a run's latest lease is this one. It holds after the run has ended too. */
export const heldBy = (sql: Sql, executor: Executor, held: Held) =>
  sql`id = ${held.runId} and lease_holder = ${executor.id} and lease_token = ${tokenOf(held)}`

/** By the database's clock, which every process shares. */
export const expiry = (sql: Sql, seconds: number) => sql`lease_expires_at = now() + ${seconds} * interval '1 second'`

export const leaseLost = () =>
  refuse("lease_lost", "The run was cancelled, or its lease lapsed and it is no longer this executor's. Stop it.")
