import type { Report, RunStore } from "@vera/core"
import type { Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"

/** Labels the failed and flaky results. It changes nothing else, and loads nothing for a report that has none. */
export const withTriage = (workspace: Workspace, report: Report): Effect.Effect<Report, never, RunStore> => {
  const failures = report.results.filter(({ status }) => status === "failed" || status === "flaky")
  if (failures.length === 0) return Effect.succeed(report)
  const without = (cause: unknown) =>
    Effect.succeed({ ...report, warnings: [...report.warnings, `The failures have no triage: ${cause}`] })
  return Effect.promise(() => import("./triageReport.ts")).pipe(
    Effect.flatMap(({ triageReport }) => triageReport(workspace, report, failures)),
    Effect.catchAll(({ message }) => without(message)),
    Effect.catchAllDefect(without)
  )
}
