import { relative } from "node:path"
import type { TestResult } from "@vera/core"
import { describeFailure, mainEvidence, tellingAttempt } from "@vera/sdk"
import { paint, plain } from "./terminal.ts"

const quoted = (path: string) => (/^[\w./\\:-]+$/.test(path) ? path : JSON.stringify(path))

/** Where a step test's evidence is, and how to open its trace. Of many screenshots, it names the one that tells most. */
export const renderEvidence = ({ run, url }: Pick<TestResult, "run" | "url">): Array<string> => {
  const attempt = tellingAttempt(run?.attempts)
  // What a server keeps is on the run's page.
  const main = (attempt ? mainEvidence(attempt) : []).filter(({ path }) => !/^https?:/.test(path))
  const others = (attempt?.artifacts.length ?? 0) - main.length
  const files = main.map(({ kind, path }) => {
    const shown = plain(relative(".", path))
    const more = kind === "screenshot" && others > 0 ? ` (${others} more beside it)` : ""
    return paint("dim", `${kind.padEnd(10)}  ${kind === "trace" ? `vera-agent trace ${quoted(shown)}` : shown + more}`)
  })
  return [...files, ...(url ? [paint("dim", `${"run".padEnd(10)}  ${plain(url)}`)] : [])]
}

/** Why a test did not simply pass. */
export const renderFailure = (result: Parameters<typeof describeFailure>[0]): Array<string> =>
  describeFailure(result)
    .split("\n")
    .flatMap((line) => (line.trim() ? plain(line) : []))
