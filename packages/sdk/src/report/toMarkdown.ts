import type { Report, TestResult } from "@vera/core"
import { count } from "@vera/core/plain"
import { isExcused } from "../run/quarantine.ts"
import { describeFailure } from "./describeFailure.ts"
import { groupFailures } from "./groupFailures.ts"
import { code, codeBlock, folded, link, prose } from "./markdown.ts"
import { type Place, placeFinder } from "./placeFinder.ts"
import { printable } from "./printable.ts"
import { titleOf } from "./titleOf.ts"
import { triageLabels } from "./triageLabels.ts"

export interface MarkdownOptions {
  /** The URL under which the repository's files show at the tested commit, such as `…/blob/<commit>`. */
  readonly sourceUrl?: string | undefined
  /** The CI job's page. */
  readonly jobUrl?: string | undefined
  /** Lists shrink until the whole fits in this many bytes of UTF-8. By default, 60,000, which a GitHub comment holds. */
  readonly maxBytes?: number | undefined
}

const headings = { 0: "✅ Vera", 1: "⚠️ Vera could not start", 2: "⚠️ Vera is incomplete", 3: "❌ Vera", 4: "⚠️ Vera" }

const duration = (ms: number) =>
  ms < 90_000 ? `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)} s` : `${Math.round(ms / 60_000)} min`

const totals = ({ results, tests, totalTests, base, savedMs }: Report) => {
  if (totalTests === 0) return []
  if (results.length === 0) return [`Ran **none** of ${count(totalTests, "test")}; the change needs ${tests.length}.`]
  const ran = results.filter(({ status }) => status === "passed" || status === "failed" || status === "flaky")
  const ranMs = ran.reduce((sum, result) => sum + result.durationMs, 0)
  const left = totalTests - results.length
  const saved = savedMs ? `, saving about ${duration(savedMs)}` : ""
  const skipped = base && left > 0 ? ` Skipped ${left} that the change does not reach${saved}.` : ""
  return [`Ran **${ran.length}** of ${count(totalTests, "test")}, in ${duration(ranMs)} of test time.${skipped}`]
}

/** @param most How many items each list shows. */
const render = (report: Report, { sourceUrl, jobUrl }: MarkdownOptions, most: number) => {
  const { results, rules, changes, lostSelectors, app, head, base, environment } = report
  const placeOf = placeFinder(report)
  const at = ({ file, line }: Place) => {
    const path = printable(file, 1000).split("/").map(encodeURIComponent).join("/")
    return link(code(line ? `${file}:${line}` : file), sourceUrl && `${sourceUrl}/${path}${line ? `#L${line}` : ""}`)
  }
  const list = <A>(items: ReadonlyArray<A>, line: (item: A) => string) => [
    ...items.slice(0, most).map((item) => `- ${line(item)}`),
    ...(items.length > most ? [`- and ${items.length - most} more`] : [])
  ]
  const section = <A>(title: string, items: ReadonlyArray<A>, line: (item: A) => string) =>
    items.length > 0 ? [`### ${title}`, list(items, line).join("\n")] : []
  const fold = <A>(title: string, items: ReadonlyArray<A>, line: (item: A) => string) =>
    items.length > 0 ? [folded(`${title} (${items.length})`, list(items, line))] : []
  const named = (result: TestResult) => `${link(prose(titleOf(result), 200), result.url)} in ${at(placeOf(result))}`
  const having = (...statuses: Array<TestResult["status"]>) => results.filter((it) => statuses.includes(it.status))

  const groups = groupFailures(results)
  const failures = groups.slice(0, most).flatMap((group) => {
    const [first] = group
    const { triage } = first
    return [
      ...(triage ? [`**${triageLabels[triage.label]}:** ${prose(triage.cause)}`] : []),
      ...(triage?.evidence.slice(0, 4).map((line) => `> ${prose(line)}`) ?? []),
      list(group, named).join("\n"),
      folded("What happened", [codeBlock(describeFailure(first) || "No message.", 1500)])
    ]
  })
  const unreached = changes.flatMap(({ path, effect, unreached }) =>
    unreached.length > 0
      ? unreached.map(({ name, line }) => `${at({ file: path, line })} ${code(name)}`)
      : effect === "unreached"
        ? at({ file: path })
        : []
  )
  const tested = app && `Tested ${app.urls.map((url) => code(url)).join(", ") || "no URL"}, build ${app.build}`
  const commits = head && `${code(head.commit.slice(0, 7))}${base ? ` against ${code(base.ref)}` : ""}`
  return [
    `## ${headings[report.exitCode]}: ${prose(report.exitReason, 600)}`,
    ...totals(report),
    ...(groups.length > 0 ? ["### Failures", ...failures] : []),
    ...(groups.length > most ? [`And ${count(groups.slice(most).flat().length, "more failure")}.`] : []),
    ...section("Did not run", having("error", "cancelled"), (it) => `${named(it)}: ${prose(it.message ?? it.status)}`),
    ...section("Passed only on a retry", having("flaky"), named),
    ...section(
      "Failed in quarantine",
      results.filter(isExcused),
      (it) => `${named(it)}: ${prose(`${it.quarantine?.reason} (until ${it.quarantine?.expires})`)}`
    ),
    ...section(
      "Rules that no test protects",
      rules.filter((rule) => rule.status === "uncovered"),
      (rule) => `${code(rule.id)} ${prose(rule.statement)}`
    ),
    ...section("Changed code that no test reached", unreached, (line) => line),
    ...section(
      "Removed, and still used by tests",
      lostSelectors,
      (it) => `${prose(it.kind)} ${code(it.value)} from ${at({ file: it.path })}, used at ${code(it.usedAt.join(", "))}`
    ),
    ...fold("Why these tests", report.tests, (test) => {
      const [{ path, detail = "" } = {}] = test.reasons
      return `${prose(titleOf(test), 200)}: ${path ? `${code(path)} ` : ""}${prose(detail)}`
    }),
    ...fold("Warnings", report.warnings, (warning) => prose(warning, 600)),
    [environment && `Environment ${code(environment)}`, tested, commits, jobUrl && link("Job log", jobUrl)]
      .filter(Boolean)
      .join(" · ")
  ]
    .filter(Boolean)
    .join("\n\n")
}

/** A report as GitHub-flavoured Markdown, in which users' text stays text. */
export const toMarkdown = (report: Report, options: MarkdownOptions = {}): string => {
  const { maxBytes = 60_000 } = options
  for (let most = 32; ; most >>= 1) {
    const markdown = `${render(report, options, most)}\n`
    if (most === 0 || Buffer.byteLength(markdown) <= maxBytes) return markdown
  }
}
