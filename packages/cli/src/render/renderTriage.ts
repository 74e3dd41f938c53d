import type { TestResult } from "@vera/core"
import { count } from "@vera/core/plain"
import { groupByCause, triageLabels } from "@vera/sdk"
import { paint, plain } from "./terminal.ts"

const most = { groups: 10, evidence: 4, tests: 3 }

/** The likely causes of failed and flaky tests, each once. */
export const renderTriage = (results: ReadonlyArray<TestResult>): Array<string> => {
  const groups = groupByCause(results.filter((result) => result.triage))
  const lines = groups.slice(0, most.groups).flatMap((group) => {
    const { triage } = group[0]
    if (!triage) return []
    return [
      "",
      `${paint("bold", `${triageLabels[triage.label]}:`)} ${plain(triage.cause)}`,
      ...triage.evidence.slice(0, most.evidence).map((line) => paint("dim", `  ${plain(line)}`)),
      ...group.slice(0, most.tests).map(({ file, name }) => `  - ${plain(`${file} › ${name}`)}`),
      ...(group.length > most.tests ? [`  - and ${count(group.length - most.tests, "more test")}`] : [])
    ]
  })
  const rest = groups.length - most.groups
  return [...lines, ...(rest > 0 ? ["", `--json has ${count(rest, "more cause")}.`] : []), ...lines.slice(0, 1)]
}
