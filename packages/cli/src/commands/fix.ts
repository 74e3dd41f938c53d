import type { FixOptions, ProposalReport, Vera } from "@vera/sdk"
import * as Effect from "effect/Effect"
import { renderLog, renderProposal, renderRefusals, renderStatus } from "../render/renderFix.ts"
import { print, printJson, warn } from "../render/terminal.ts"
import { ask } from "./ask.ts"
import { type Flags, runCommand } from "./runCommand.ts"

interface FixFlags extends Flags, Omit<FixOptions, "test">, Partial<Record<"apply" | "reject" | "undo", string>> {
  readonly log?: boolean
}

const present = (proposal: ProposalReport, repairs: Vera["Type"]["repairs"], mayAsk: boolean) =>
  Effect.gen(function* () {
    print(renderProposal(proposal))
    const answer =
      mayAsk && proposal.status !== "applied" ? yield* ask("Apply it? [y]es, [N]ot now, [r]eject for good: ") : ""
    const decide = /^y(es)?$/.test(answer) ? repairs.apply : /^r(eject)?$/.test(answer) ? repairs.reject : undefined
    print([renderStatus(decide ? yield* decide(proposal.id) : proposal), ""])
  })

export const fix = (test: string | undefined, flags: FixFlags) => {
  const { json, yes, mutating, workers } = flags
  const show = (proposals: ReadonlyArray<ProposalReport>, lines: ReadonlyArray<string>) =>
    json ? printJson({ proposals, refusals: [] }) : print(lines)
  if (flags.log)
    return runCommand(
      flags,
      (vera) => vera.repairs.list(),
      (all) => show(all, renderLog(all))
    )
  for (const action of ["apply", "reject", "undo"] as const) {
    const id = flags[action]
    if (id)
      return runCommand(
        flags,
        (vera) => vera.repairs[action](id),
        (it) => show([it], [renderStatus(it)])
      )
  }
  return runCommand(
    flags,
    (vera) =>
      Effect.tap(vera.fix({ test, yes, mutating, workers }), (report) => {
        for (const warning of report.warnings) warn(warning)
        if (json) return Effect.void
        print(
          report.proposals.length + report.refusals.length > 0
            ? renderRefusals(report)
            : ["No failed test is waiting for a repair."]
        )
        return Effect.forEach(report.proposals, (it) => present(it, vera.repairs, !yes && process.stdin.isTTY))
      }),
    (report) => json && printJson(report)
  )
}
