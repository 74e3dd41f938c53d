import { causeOf, needsPerson } from "@vera/core/repair"
import { AppChange, type ProjectDigest } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { scanRows } from "../radar/radarRows.ts"
import { repairRows } from "../repair/repairRows.ts"

const changeLines = table(
  "app_changes",
  AppChange.pick("pattern", "summary", "testsAtRisk", "rulesAtRisk", "suggestion", "coveredBy"),
  { noun: "change" }
)

const sampleOf = (lines: ReadonlyArray<string>) => ({
  total: lines.length,
  first: lines.slice(0, 10).map((line) => oneLine(line, 160))
})

const digestOf = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string, name: string) {
  const changes = yield* changeLines(scope).all({ projectId, disposition: "unreviewed" })
  const repairs = yield* repairRows(scope).all({ projectId, status: "staged" })
  const [scan] = (yield* scanRows(scope).page({ limit: 1 }, [{ projectId }])).items
  const risks = changes.flatMap((it) => it.testsAtRisk).sort((a, b) => a.through.localeCompare(b.through))
  return {
    projectId,
    name,
    changes: sampleOf(changes.map(({ pattern, summary }) => `${pattern}: ${summary}`)),
    testsAtRisk: sampleOf([...new Map(risks.map((it) => [it.test, it.name])).values()]),
    rulesAtRisk: sampleOf([...new Set(changes.flatMap((it) => it.rulesAtRisk))]),
    repairs: sampleOf(
      repairs.map(
        (it) => `${it.name}${needsPerson(it.changes) ? " (flagged)" : ""}: ${it.changes.map(causeOf).join("; ")}`
      )
    ),
    suggestions: sampleOf(changes.flatMap((it) => (it.suggestion && !it.coveredBy ? it.pattern : []))),
    scanProblem: scan?.status === "failed" ? scan.problem : null
  } satisfies ProjectDigest
})

/** The projects in which a change or a repair waits for a person. */
export const readDigest = Effect.fnUntraced(function* (scope: InWorkspace) {
  const sql = yield* Sql
  const projects = yield* projectRows(scope).all(
    sql`exists (select from app_changes where project_id = projects.id and disposition = 'unreviewed')
      or exists (select from repairs where project_id = projects.id and status = 'staged')`
  )
  return yield* Effect.forEach(projects, ({ id, name }) => digestOf(scope, id, name))
})
