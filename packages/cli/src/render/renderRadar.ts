import { relative } from "node:path"
import { count, firstFew } from "@vera/core/plain"
import { groupByCause, leftOutReasons, type ScanSummary } from "@vera/core/radar"
import { describeStep } from "@vera/core/steps"
import type { CoverReport, RadarReport, ReportedChange } from "@vera/sdk"
import { paint, plain } from "./terminal.ts"

const [mostNamed, mostElements] = [5, 8]

const some = (names: ReadonlyArray<string>) => plain(firstFew(names, mostNamed))

const renderOmissions = ({ leftOut, blocked }: Pick<ScanSummary, "leftOut" | "blocked">) =>
  [
    ...leftOut.map((it) => `Left out ${count(it.count, "URL")} (${leftOutReasons[it.reason]}): ${some(it.examples)}`),
    ...(blocked.length > 0 ? [`Held back requests that may change data: ${some(blocked)}`] : [])
  ].map((line) => paint("dim", line))

const renderCause = (changes: readonly [ReportedChange, ...Array<ReportedChange>]) => {
  const [{ kind, pattern, cause, summary, elements, before, after, suggestion }] = changes
  const risks = changes.flatMap((it) => it.testsAtRisk)
  const touching = new Set(risks.filter((it) => it.through === "element").map((it) => it.name))
  const visiting = new Set(risks.map((it) => it.name).filter((it) => !touching.has(it)))
  const rules = new Set(changes.flatMap((it) => it.rulesAtRisk))
  const where =
    changes.length === 1 ? plain(pattern) : `${changes.length} pages: ${some(changes.map((it) => it.pattern))}`
  const row = (label: string, names: Iterable<string>, all = [...names]) =>
    all.length > 0 ? [`${label}: ${some(all)}`] : []
  const place = (it: string | undefined) =>
    it ? [URL.parse(it)?.protocol.startsWith("http") ? it : relative(".", it)] : []
  const lines = [
    ...(elements.length > 0 ? elements.slice(0, mostElements).map((it) => plain(it.summary)) : [plain(summary)]),
    ...(elements.length > mostElements ? [`and ${elements.length - mostElements} more`] : []),
    ...row("Tests that touch it", touching),
    ...row("Tests that visit", visiting),
    ...row("Rules at risk", rules),
    ...(suggestion ? ['No test visits it. "vera-agent cover" proposes one.'] : []),
    ...[...row("Before", place(before)), ...row("After", place(after))].map((it) => paint("dim", it))
  ]
  const head = `${paint(kind === "added" ? "green" : kind === "changed" ? "yellow" : "red", kind)} ${paint("bold", where)}`
  return [`${head}  ${paint("dim", cause.slice(0, 8))}`, ...lines.map((it) => `  ${it}`), ""]
}

export const renderRadar = (report: RadarReport): Array<string> => {
  const { changes, pageCount, durationMs, isFirst, unreached, unread = [] } = report
  const causes = groupByCause(changes)
  const read = `Read ${count(pageCount, "page")} in ${(durationMs / 1000).toFixed(1)} s.`
  const verdict = isFirst
    ? "They are the baseline for the next scan."
    : changes.length === 0
      ? "None has changed."
      : `${count(causes.length, "change")} on ${count(changes.length, "page")}. If expected, run "vera-agent radar --accept".`
  return [
    ...causes.flatMap(renderCause),
    ...renderOmissions(report),
    ...(unreached.length > 0 ? [paint("yellow", `Not reached, and so not compared: ${some(unreached)}`)] : []),
    ...(unread.length > 0 ? [paint("yellow", `Not yet in the baseline: ${some(unread)}`)] : []),
    paint("bold", `${read} ${verdict}`)
  ]
}

export const renderCover = (report: CoverReport): Array<string> => [
  ...report.proposals.flatMap(({ file, test }) => [
    `${paint("bold", plain(test.name))}  ${paint("dim", file)}`,
    ...test.steps.map((step) => `  ${plain(describeStep(step))}`),
    ""
  ]),
  ...renderOmissions(report),
  ...(report.bare.length > 0 ? [`Nothing of their own to assert: ${some(report.bare)}`] : []),
  `Read ${count(report.pageCount, "page")}. Tests visit ${report.tested.length} of them.`
]

export const renderWritten = ({ proposals, written, environments: [added] }: CoverReport): Array<string> => {
  const tests = count(proposals.length, "test")
  if (proposals.length === 0) return ["There is no test to propose."]
  if (written.length === 0) return [`Nothing was written. To write ${tests}, run "vera-agent cover --yes".`]
  const command = `vera-agent test${added && !added.isDefault ? ` --env ${added.name}` : ""}`
  return [`Wrote ${tests}${written.length > proposals.length ? ` and ${written[0]}` : ""}. Run them with "${command}".`]
}
