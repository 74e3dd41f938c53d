import { Counts, SuiteRun } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { linker } from "../run/runRows.ts"
import { judgeSuite } from "./judgeSuite.ts"

const Row = Schema.Struct({ ...SuiteRun.omit("url", "status", "reason").fields, problem: Schema.NullOr(Schema.String) })

/** The trigger that sees each run end keeps the counts, and sets `finishedAt` with the last. */
export const suiteRunRows = table("suite_runs", Row, {
  noun: "suite run",
  computed: { counts: `json_build_object(${Object.keys(Counts.fields).map((key) => `'${key}', ${key}`)})` }
})

/** Gives a row its verdict and its page. */
export const suiteRunPresenter = (scope: InWorkspace) =>
  Effect.map(
    linker(scope, "suite-runs"),
    (link) =>
      ({ problem, ...row }: typeof Row.Type): SuiteRun =>
        link({ ...row, ...judgeSuite({ ...row, problem }) })
  )

export const readSuiteRun = (scope: InWorkspace, suiteRunId: string) =>
  Effect.zipWith(suiteRunRows(scope).get(suiteRunId), suiteRunPresenter(scope), (row, present) => present(row))
