import type { TestProposal } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import { type Reply, some } from "../reply/Reply.ts"
import { stillRunning } from "../reply/stepRunReply.ts"
import { testPreview } from "../reply/testPreview.ts"
import { defaultWaitMs } from "../tools/fields.ts"
import type { Team } from "./Team.ts"

/** A model may have written it, from what a page showed. */
export const proposalPreview = ({
  definition,
  failsAt,
  symptom,
  environment,
  message,
  warnings
}: TestProposal): Reply => ({
  environment,
  failsAtStep: failsAt === null ? undefined : failsAt + 1,
  untrusted: {
    ...(definition && testPreview(definition)),
    symptom: symptom ?? undefined,
    message: message === null ? undefined : oneLine(message, 600),
    warnings: some(warnings)
  }
})

const afterFirstRun = {
  reproduced: "It fails for the reported reason. Fix the app, then call run_tests on it.",
  failed_otherwise: "It fails for another reason. Call get_failure_details, then update_test.",
  passed: "It passes, so it does not show the bug. Call update_test with steps that do.",
  inconclusive: "It has no verdict. Call get_failure_details."
}

export const followProposal = (team: Team, testProposalId: string, timeoutMs = defaultWaitMs) =>
  Effect.map(team.api.testProposals.wait({ testProposalId, timeoutMs }), (proposal): Reply => {
    const { id: proposalId, status, issueId, firstRun } = proposal
    const testId = proposal.testId ?? undefined
    if (status === "drafting" || firstRun?.outcome === "pending") return stillRunning(proposalId, { testId })
    if (firstRun) {
      const { outcome, message } = firstRun
      const next = issueId === null ? undefined : afterFirstRun[outcome]
      return {
        status: "saved",
        testId,
        runId: proposal.runId,
        outcome,
        untrusted: { message: oneLine(message, 600) },
        next
      }
    }
    const next =
      status === "proposed"
        ? "Nothing is saved or run. Show the user the steps. After their yes, call approve_repro_test."
        : "Write the steps yourself from inspect_page."
    return { status, proposalId, ...proposalPreview(proposal), next }
  })
