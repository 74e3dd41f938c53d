import { RunDetail, TestProposal } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { type InWorkspace, table } from "../database/table.ts"
import { judgeFirstRun } from "./judgeFirstRun.ts"

const Row = TestProposal.omit("firstRun")
export const proposalRows = table("test_proposals", Row, { noun: "proposed test" })
export const runResults = table("runs", RunDetail.pick("id", "status", "message", "result", "finishedAt", "changes"), {
  noun: "run"
})

export const withFirstRun = Effect.fnUntraced(function* (scope: InWorkspace, row: typeof Row.Type) {
  const run = row.runId === null ? undefined : yield* runResults(scope).find({ id: row.runId })
  return { ...row, firstRun: run ? judgeFirstRun(row, run) : null } satisfies TestProposal
})

export const readProposal = (scope: InWorkspace, id: string) =>
  Effect.flatMap(proposalRows(scope).get(id), (row) => withFirstRun(scope, row))
