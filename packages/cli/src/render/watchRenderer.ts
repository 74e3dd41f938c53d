import type { Report, RunEvent } from "@vera/core"
import { count, firstFew } from "@vera/core/plain"
import type { WatchEvent } from "@vera/sdk"
import { renderLostSelectors, renderSelection, renderUnreached } from "./renderSelection.ts"
import { renderVerdict } from "./renderVerdict.ts"
import { paint, plain, print, warn } from "./terminal.ts"

interface Settings {
  readonly base?: string | undefined
  readonly max: number
  readonly verbose?: boolean | undefined
}

const mostMessageLines = 14
const marks = { passed: ["green", "✓"], failed: ["red", "✘"], flaky: ["yellow", "✓"] } as const

const listed = (paths: ReadonlyArray<string>) => plain(firstFew(paths))

const heading = (saved: ReadonlyArray<string>) =>
  `\n${paint("dim", new Date().toTimeString().slice(0, 8))}  ${paint("bold", listed(saved) || "Trying again")}`

const renderBriefly = (report: Report) => [
  ...report.changes
    .filter(({ effect }) => effect === "global" || effect === "blind")
    .slice(0, 3)
    .map(({ path, detail }) => paint("yellow", plain(`${path} selects every test: ${detail}.`))),
  ...renderLostSelectors(report),
  ...renderUnreached(report),
  ...(report.tests.length > 0 ? [`${report.tests.length} of ${count(report.totalTests, "test")} selected`] : [])
]

const renderRefusal = ({ tests }: Report, { base, max }: Settings) => [
  `${paint("yellow", "REFUSED")}  This pass needs ${count(tests.length, "test")}, over --max ${max}. None was run, and none is dropped.`,
  base
    ? `Restart with --max ${tests.length}, or without --base to cover only new changes. "vera-agent check --run" runs them once.`
    : `Run "vera-agent check --run" in another terminal and save again, or undo the change, or restart with --max ${tests.length}.`
]

const renderOutcome = ({ id, variant, outcome, run }: Extract<RunEvent, { _tag: "Finished" }>, { tests }: Report) => {
  const { status, durationMs, message = "" } = outcome
  if (status !== "passed" && status !== "failed" && status !== "flaky") return []
  const test = tests.find((it) => it.id === id)
  const name = test ? `${test.file}:${test.line} › ${test.titlePath.join(" › ")}` : id
  const note = [variant.project, `${(durationMs / 1000).toFixed(1)} s`].filter(Boolean).join(", ")
  // The verdict tells of a step test's failure in full.
  const why = status === "failed" && !run ? message.split("\n").filter((line) => line.trim()) : []
  const [colour, mark] = marks[status]
  return [
    `  ${paint(colour, mark)} ${plain(name)} ${paint("dim", plain(`(${note})`))}`,
    ...why.slice(0, mostMessageLines).map((line) => `      ${plain(line)}`)
  ]
}

/** Prints a watch as it goes. Playwright's own output and each test's reasons are for `--verbose`. */
export const watchRenderer = (settings: Settings) => {
  const renderChoice = settings.verbose ? renderSelection : renderBriefly
  let running: Report | undefined
  const warned = new Set<string>()

  const render = (event: WatchEvent): unknown => {
    switch (event._tag) {
      case "Armed": {
        const { folder, due = 0 } = event
        const note =
          due > settings.max
            ? `${count(due, "test")} are due already, over --max ${settings.max}. ${settings.base ? "Raise it, or leave out --base." : 'Run "vera-agent check --run" first.'}`
            : `The first pass includes ${count(due, "test")} due already.`
        return print([`Watching ${plain(folder)}. Press Ctrl+C to stop.`, ...(due > 0 ? [note] : [])])
      }
      case "Selected":
        running = event.report
        return print([heading(event.saved), ...renderChoice(event.report)])
      case "Refused":
        return print([heading(event.saved), ...renderChoice(event.report), ...renderRefusal(event.report, settings)])
      case "Printed":
        return settings.verbose && process.stderr.write(event.text)
      case "Progressed":
        if (settings.verbose || !running || event.event._tag !== "Finished") return
        return print(renderOutcome(event.event, running))
      case "Finished": {
        running = undefined
        const { warnings } = event.report
        for (const warning of warnings.filter((it) => !warned.has(it))) {
          warned.add(warning)
          warn(warning)
        }
        return print([
          ...renderVerdict(event.report, event.durationMs),
          ...(event.isOvertaken ? ["Files were saved during this pass, so another follows."] : [])
        ])
      }
      case "Broken":
        running = undefined
        return print(["", `${paint("red", "ERROR")}  ${event.error.message}`, "The next save tries again."])
      case "Paused":
        return print(["", `Git is in the middle of ${event.operation}. Waiting until ${plain(event.marker)} is gone.`])
      case "Muted":
        return warn(
          `Passes seem to write ${listed(event.paths)}, so that no longer starts one. Add such files to .gitignore. If the change was yours, save it again.`
        )
    }
  }

  const stop = () => void print(["", running ? "Stopped before this pass had a verdict." : "Stopped watching."])
  return { render, stop }
}
