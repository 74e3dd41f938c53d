import { firstLines } from "@vera/core/plain"
import type { Criterion } from "@vera/sdk"
import { paint, plain, print, printJson } from "../render/terminal.ts"
import { type RunFlags, runOptions } from "./check.ts"
import { runCommand } from "./runCommand.ts"

interface ReleaseFlags extends RunFlags {
  readonly base: string
  readonly run?: boolean
  readonly results?: ReadonlyArray<string>
}

const colours = { met: "green", missed: "red", unknown: "yellow", absent: "dim" } as const
const mostListed = 10

const renderCriterion = ({ name, status, detail, items }: Criterion) => [
  `  ${paint(colours[status], status.padEnd(8))} ${name.padEnd(7)} ${plain(detail)}`,
  ...firstLines(items, mostListed).map((item) => paint("dim", `${" ".repeat(21)}${plain(item)}`))
]

export const releaseCheck = (flags: ReleaseFlags) =>
  runCommand(
    flags,
    (vera) => vera.releaseCheck({ base: flags.base, run: flags.run, results: flags.results, ...runOptions(flags) }),
    (verdict) => {
      const isUnproven = verdict.criteria.some((it) => it.status === "unknown") && !flags.run && !verdict.head.edits
      if (flags.json) printJson(verdict)
      else
        print([
          ...verdict.criteria.flatMap(renderCriterion),
          ...(isUnproven
            ? ['Add --run to run the suite now, or --results with what "test --json" printed elsewhere.']
            : []),
          paint(verdict.ship ? "green" : "red", plain(verdict.exitReason))
        ])
      process.exitCode = verdict.exitCode
    }
  )
