import type { Report } from "@vera/core"
import type { Summary } from "./toHtml.ts"

export const summarise = (report: Report): Summary => ({
  ...report,
  status: report.exitCode === 0 ? "passed" : report.exitCode >= 3 ? "failed" : "error"
})
