import { type AgentEvent, type AgentRun, type DrainReport, type DrainVerdict, judgeDrain } from "@vera/sdk"
import * as Effect from "effect/Effect"
import { renderAgentEvent, renderAggregate, renderSuiteRun } from "../render/renderAgent.ts"
import { print } from "../render/terminal.ts"
import { type Flags, runCommand } from "./runCommand.ts"

interface AgentFlags extends Flags {
  readonly url?: string
  readonly workers?: number
}

interface DrainFlags extends AgentFlags {
  readonly timeout: number
  readonly idleExits: number
  readonly suite?: string
  readonly project?: string
}

export const start = ({ url, workers }: AgentFlags) => {
  const stop = () => void print(["Stopped."])
  return runCommand(
    { errorExitCode: 2 },
    (vera) => vera.agent.start({ url, workers, onEvent: renderAgentEvent }),
    stop,
    stop
  )
}

const renderEnd = ({ hasTimedOut, leftQueued, suiteRun }: DrainReport) => [
  ...(hasTimedOut
    ? [
        leftQueued === null
          ? "Timeout reached, and the server did not say whether runs are still queued."
          : `Timeout reached: ${leftQueued} run(s) still queued.`
      ]
    : []),
  ...(suiteRun ? [renderSuiteRun(suiteRun)] : [])
]

export const drain = (flags: DrainFlags) => {
  const { url, workers, idleExits, suite, project, timeout } = flags
  const runs: Array<AgentRun> = []
  const onEvent = (event: AgentEvent) => {
    if (event._tag === "Ran") runs.push(event.run)
    renderAgentEvent(event)
  }
  const conclude = (lines: Array<string>, verdict: DrainVerdict) => {
    print([...lines, ...renderAggregate(runs, verdict)])
    process.exitCode = verdict.exitCode
  }
  return runCommand(
    { ...flags, errorExitCode: 2 },
    (vera) =>
      Effect.tapError(
        vera.agent.drain({ url, workers, idleExits, suite, project, timeoutMs: timeout * 1000, onEvent }),
        () => Effect.sync(() => runs.length > 0 && conclude([], judgeDrain(runs, "incomplete")))
      ),
    (report) => conclude(renderEnd(report), report),
    () => conclude(["Interrupted."], judgeDrain(runs, suite === undefined ? undefined : "running"))
  )
}
