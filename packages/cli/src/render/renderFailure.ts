import { relative } from "node:path"
import type { TestResult } from "@vera/core"
import { describeFailure, tellingAttempt } from "@vera/sdk"
import { paint, plain } from "./terminal.ts"

const quoted = (path: string) => (/^[\w./\\:-]+$/.test(path) ? path : JSON.stringify(path))

/** Where a step test's evidence is, and how to open its trace. */
export const renderEvidence = ({ run }: Pick<TestResult, "run">): Array<string> =>
  (tellingAttempt(run?.attempts)?.artifacts ?? []).map(({ kind, path }) => {
    const shown = plain(relative(".", path))
    return paint("dim", `${kind.padEnd(10)}  ${kind === "trace" ? `vera-agent trace ${quoted(shown)}` : shown}`)
  })

/** Why a test did not simply pass. */
export const renderFailure = (result: Parameters<typeof describeFailure>[0]): Array<string> =>
  describeFailure(result)
    .split("\n")
    .flatMap((line) => (line.trim() ? plain(line) : []))
