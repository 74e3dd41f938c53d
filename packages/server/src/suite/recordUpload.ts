import type { api, InputOf } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { Principal } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { newId } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { resultColumns } from "../run/endRuns.ts"
import { insertRuns, recordColumns } from "../run/insertRuns.ts"
import { suiteRunRows } from "./suiteRunRows.ts"

/** Stores results from another machine as a suite run that has ended. Call it in a transaction. */
export const recordUpload = Effect.fnUntraced(function* (
  principal: Principal,
  upload: InputOf<typeof api.suiteRuns.upload>,
  suiteRunId: string
) {
  const sql = yield* Sql
  const { projectId, results, name = "Local run", environment = "", problem, savedMs } = upload
  // Every member can read it, and history is not worth refusing over a password in it.
  const baseUrl = upload.baseUrl?.replace(/\/\/[^/?#]*@/, "//") ?? null
  yield* projectRows(principal).get(projectId)
  yield* suiteRunRows(principal).insert({
    ...recordColumns(principal, name, upload),
    id: suiteRunId,
    kind: "upload",
    projectId,
    environment,
    problem,
    total: results.length,
    finishedAt: results.length === 0 ? new Date() : null
  })
  yield* insertRuns(
    principal,
    results.map(({ name, result, testKey, file, isQuarantined }) => ({
      ...recordColumns(principal, name, upload),
      ...resultColumns(result),
      id: newId(),
      source: "upload",
      // A run in doubt, such as one against a stale build, can show a failure but must not hide one.
      isTypical: (upload.isTypical ?? true) && (!problem || result.status === "failed" || result.status === "error"),
      projectId,
      suiteRunId,
      environment,
      baseUrl,
      testKey,
      file,
      isQuarantined
    }))
  )
  // Runs are counted as they end, not as they are inserted, which lets a backup be restored.
  yield* sql`update runs set finished_at = now() where suite_run_id = ${suiteRunId}`
  if (savedMs)
    yield* sql`
      insert into run_days as d (workspace_id, project_id, day, saved_ms)
      values (${principal.workspaceId}, ${projectId}, (now() at time zone 'UTC')::date, ${savedMs})
      on conflict (project_id, day) do update set saved_ms = d.saved_ms + excluded.saved_ms`
})
