import type { ErrandSource, ProjectEnvironment, Work } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { newId } from "../database/table.ts"
import { insertRuns, recordColumns } from "./insertRuns.ts"
import { checkRoom, sendTickets } from "./queueRuns.ts"

/** Browser work that is no run of a test. */
export interface Errand {
  readonly source: ErrandSource
  readonly name: string
  readonly environment: ProjectEnvironment
  /** The role whose login its executor may have. */
  readonly role: string | undefined
  readonly work: Work
  readonly isOnceOnly?: boolean
}

/** Gives the id of its run. That has no test's key, so history, flakes, trends and releases never see it. */
export const queueErrand = Effect.fnUntraced(function* (
  principal: Principal,
  { source, name, environment, role, work, isOnceOnly = false }: Errand
) {
  yield* checkRoom(principal, 1)
  const run = {
    ...recordColumns(principal, name, {}),
    id: newId(),
    workspaceId: principal.workspaceId,
    projectId: environment.projectId,
    status: "queued",
    source,
    testKey: null,
    role: role ?? null,
    environment: environment.name,
    environmentId: environment.id,
    runTarget: environment.runTarget,
    baseUrl: environment.settings.baseUrl ?? null,
    isTypical: false,
    isOnceOnly,
    work: JSON.stringify(work)
  }
  yield* insertRuns(principal, [run])
  yield* sendTickets([run], principal.kind === "system" ? "behind" : "ahead")
  return run.id
})
