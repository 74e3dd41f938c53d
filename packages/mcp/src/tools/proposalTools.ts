import { api, optional } from "@vera/sdk/api"
import { ToolError } from "../call/ToolError.ts"
import { tool } from "../Tool.ts"
import { followProposal, proposalPreview } from "../team/followProposal.ts"
import { issueOf } from "../team/issueOf.ts"
import { asRole, described, inEnvironment, options, Ref, Refs, readTest, steps } from "./fields.ts"

const urls = described(Refs, "Pages to show the model")

export const generateRepro = tool(
  "generate_repro_test",
  "Propose a test that fails while an issue's bug lasts; saves and runs no test. Without steps it needs the workspace's AI key. Steps end by expecting the correct behaviour.",
  {
    kind: "run",
    input: {
      issueId: Ref,
      ...optional({ steps, symptom: described(Ref, "Words the failure must show"), urls }),
      options,
      ...asRole,
      ...inEnvironment
    },
    *onServer({ symptom, urls, role, environment, ...input }, team, { key: idempotencyKey }) {
      const { id: issueId, title } = yield* issueOf(team, input.projectId, input.issueId)
      const definition =
        input.steps && (yield* readTest({ steps: input.steps, options: { name: title, ...input.options } }))
      const { id } = yield* team.api.testProposals.repro({
        issueId,
        definition,
        symptom,
        urls,
        role,
        environment,
        idempotencyKey
      })
      return yield* followProposal(team, id)
    }
  }
)

export const approveRepro = tool(
  "approve_repro_test",
  "Save a proposed test, link its issue, run it, and say whether it shows the bug.",
  {
    kind: "add",
    alsoRuns: true,
    input: { proposalId: Ref },
    *onServer({ proposalId: testProposalId }, team) {
      const proposal = yield* team.api.testProposals.get({ testProposalId })
      if (!proposal.definition)
        return yield* new ToolError({
          code: "conflict",
          message: `The proposal is ${proposal.status}, and has no steps.`
        })
      return yield* team.propose(api.testProposals.approve, { testProposalId }, proposalPreview(proposal), () =>
        followProposal(team, testProposalId)
      )
    }
  }
)

export const proposeCoverage = tool(
  "propose_coverage",
  "Have the workspace's AI draft a test for a goal or a rule, for approve_repro_test.",
  {
    kind: "run",
    input: { ...optional({ goal: Ref, rule: Ref, urls }), ...asRole, ...inEnvironment },
    *onServer(input, team, { key: idempotencyKey }) {
      const projectId = yield* team.projectId(input.projectId)
      return yield* followProposal(
        team,
        (yield* team.api.testProposals.cover({ ...input, projectId, idempotencyKey })).id
      )
    }
  }
)
