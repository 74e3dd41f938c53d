import { count } from "@vera/core/plain"
import type { AgentRun, DrainVerdict, TagWatchEvent } from "@vera/sdk"
import { oneLine } from "@vera/sdk/report"
import { paint, print, progress, warn } from "./terminal.ts"

/** Anybody in the workspace can name a test, and CI reads its log for commands. */
const inLog = (text: string) =>
  oneLine(text, 500)
    .replaceAll("##[", "## [")
    .replace(/[\u202A-\u202E\u2066-\u2069]/g, "")

const words = {
  passed: ["green", "PASS"],
  failed: ["red", "FAIL"],
  incomplete: ["yellow", "INCOMPLETE"],
  running: ["yellow", "INCOMPLETE"]
} as const

export const renderSuiteRun = ({
  name,
  status,
  reason,
  url
}: Extract<TagWatchEvent, { _tag: "Finished" }>["suiteRun"]) =>
  `${paint(words[status][0], words[status][1])}  ${inLog(`${name}: ${reason} ${url}`)}`

export const renderAgentEvent = (event: TagWatchEvent): unknown => {
  switch (event._tag) {
    case "Ready":
      return progress(inLog(`Connected to ${event.url} as the agent "${event.name}" of "${event.workspace}".`))
    case "Queued": {
      const { counts, name, url } = event.suiteRun
      return progress(inLog(`Queued ${count(counts.total, "test")} of "${name}": ${url}`))
    }
    case "Ran": {
      const { name, status, durationMs, message } = event.run
      print([`run: ${inLog(name)} — ${status} (${Math.round(durationMs)}ms)`])
      return message && status !== "passed" && progress(`  why: ${inLog(message)}`)
    }
    case "Troubled":
      return warn(`${event.error.message} The agent keeps trying.`)
    case "Armed":
      return print([
        inLog(
          `Watching ${event.folder}. Each save runs the tests tagged ${event.tags.join(" or ")}. Press Ctrl+C to stop.`
        )
      ])
    case "Finished":
      return print([renderSuiteRun(event.suiteRun)])
    case "Broken":
      return print([`${paint("red", "ERROR")}  ${event.error.message}`, "The next save tries again."])
  }
}

export const renderAggregate = (
  runs: ReadonlyArray<AgentRun>,
  { passed, failed, cancelled, skipped, exitCode }: DrainVerdict
) => [
  ...(skipped > 0 ? [`Skipped by their own files: ${count(skipped, "run")}.`] : []),
  `Drain aggregate: ${runs.length} run(s) — ${passed} passed, ${failed} failed, ${cancelled} cancelled → exit ${exitCode}`
]
