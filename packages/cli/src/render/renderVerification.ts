import { tellingAttempt, type VerifyReport } from "@vera/sdk"
import { renderEvidence, renderFailure } from "./renderFailure.ts"
import { renderTested } from "./renderVerdict.ts"
import { paint, plain } from "./terminal.ts"

const words = [
  ["green", "PASS"],
  ["red", "FAIL"],
  ["yellow", "NO VERDICT"]
] as const

const mostSteps = 12

/** The last steps that ran, why one failed, what was tested, the evidence and the verdict. */
export const renderVerification = (report: VerifyReport, elapsedMs: number): Array<string> => {
  const { run, status, app, environment, role, exitCode, exitReason } = report
  const attempt = tellingAttempt(run?.attempts)
  const all = attempt?.steps ?? []
  const from = Math.max(0, (attempt?.failure ? attempt.failure.step + 1 : all.length) - mostSteps)
  const steps = all.slice(from, from + 2 * mostSteps).map(({ status, depth, title }, index) => {
    const mark = status === "passed" ? paint("green", "✓") : paint("red", "✘")
    return `${mark} ${`${from + index + 1}`.padStart(2)} ${"  ".repeat(depth)}${plain(title)}`
  })
  const setting = [environment && `in ${environment}`, role && `as ${role}`].filter(Boolean).join(" ")
  const [colour, word] = words[exitCode]
  return [
    ...(from > 0 ? [paint("dim", `… ${from} earlier steps`)] : []),
    ...steps,
    ...(status === "failed" || status === "flaky" ? ["", ...renderFailure(report)] : []),
    "",
    ...renderEvidence(report),
    paint("dim", renderTested(app, plain(setting))),
    `${paint(colour, word)}  ${exitReason.split("\n").map(plain).join("\n")} ${paint("dim", `(${(elapsedMs / 1000).toFixed(1)} s)`)}`
  ]
}
