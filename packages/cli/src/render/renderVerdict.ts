import type { AppReport, Report, TestResult } from "@vera/core"
import { count } from "@vera/core/plain"
import { renderEvidence, renderFailure } from "./renderFailure.ts"
import { renderTriage } from "./renderTriage.ts"
import { paint, plain } from "./terminal.ts"

const mostListed = 20
const colours = { failed: "red", error: "red", cancelled: "yellow", flaky: "yellow", skipped: "dim" } as const
export const words = {
  0: ["green", "PASS"],
  1: ["red", "ERROR"],
  2: ["yellow", "INCOMPLETE"],
  3: ["red", "FAIL"],
  4: ["yellow", "GAP"]
} as const

const renderResult = (status: keyof typeof colours, result: TestResult, isBrief: boolean) => {
  const { id, name, file, message, variants, quarantine } = result
  const projects =
    variants.length > 1 ? ` [${variants.flatMap((it) => (it.status === status ? it.project : [])).join(", ")}]` : ""
  // Playwright's own reporter has told of its failures in full.
  const why =
    (id.startsWith("steps:") || result.run) && !isBrief
      ? [...renderFailure(result), ...renderEvidence(result)]
      : (message?.trim().split("\n", 1) ?? []).map((line) => paint("dim", plain(line)))
  const quarantined = quarantine ? ` (in quarantine until ${quarantine.expires}: ${quarantine.reason})` : ""
  const heading = `  ${paint(colours[status], status.padEnd(9))}  ${plain(`${file && `${file} › `}${name}${projects}${quarantined}`)}`
  return [heading, ...why].join(`\n${" ".repeat(13)}`)
}

const renderResults = (results: ReadonlyArray<TestResult>) =>
  (Object.keys(colours) as Array<keyof typeof colours>).flatMap((status) => {
    const having = results.filter((result) => result.status === status)
    const most = status === "failed" || status === "skipped" ? having.length : mostListed
    const rest = having.length > most ? [`  and ${having.length - most} more ${status}`] : []
    return [...having.slice(0, most).map((result, index) => renderResult(status, result, index >= mostListed)), ...rest]
  })

const renderShadow = ({ missed, results }: Report) => {
  if (!missed) return []
  if (missed.length === 0) return ["Shadow run: selection missed no failure."]
  const lines = results
    .filter(({ id }) => missed.includes(id))
    .map(({ file, name }) => `  ${plain(`${file} › ${name}`)}`)
  return [paint("red", `Shadow run: selection would have missed ${count(missed.length, "failure")}`), ...lines]
}

export const renderTested = ({ urls, build, detail }: AppReport, setting = "") =>
  `Tested ${urls.join(", ") || "no URL"}${setting && ` ${setting}`}; build ${build}${build === "stale" ? "." : `: ${detail}.`}`

/** Every test that did not simply pass, what was tested, and the verdict. */
export const renderVerdict = (report: Report, elapsedMs: number): Array<string> => {
  const { results, app, recorded, exitCode, exitReason } = report
  const [colour, word] = words[exitCode]
  const tested = app && renderTested(app)
  if (results.length === 0) return [exitCode === 0 ? exitReason : `${paint(colour, word)}  ${exitReason}`]
  return [
    "",
    ...renderResults(results),
    ...renderTriage(results),
    ...renderShadow(report),
    ...(app?.build === "stale" && exitReason !== app.detail ? [paint("yellow", app.detail)] : []),
    paint("dim", `${tested}${recorded === undefined ? "" : ` Recorded ${count(recorded, "footprint")}.`}`),
    `${paint(colour, word)}  ${exitReason} ${paint("dim", `(${(elapsedMs / 1000).toFixed(1)} s)`)}`
  ]
}
