import { isSecretVariable } from "@vera/core/plain"
import { describeInspection } from "@vera/core/steps"
import { refuse, type TestProposal } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import { askModel } from "../ai/askModel.ts"
import type { InWorkspace } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { issueRows } from "../issue/issues.ts"
import { testSummaries } from "../test/testRows.ts"
import { acceptDraft, Draft } from "./acceptDraft.ts"
import { draftInstructions } from "./draftInstructions.ts"
import { runResults } from "./proposalRows.ts"

/** What a proposal that is `drafting` keeps until its pages have been read. */
export interface DraftRequest {
  readonly runIds: ReadonlyArray<string>
  readonly role?: string | null | undefined
  readonly rule?: { readonly id: string; readonly statement: string } | undefined
}

/** The steps' titles, and not their definitions, since only the titles have been through the run's redactor. */
const describeRun = Effect.fnUntraced(function* (scope: InWorkspace, runId: string) {
  const { steps, failure } = (yield* runResults(scope).find({ id: runId }))?.result?.attempts.at(-1) ?? {}
  return (
    steps && [...steps.slice(-40).map(({ status, title }) => `${status}: ${title}`), JSON.stringify(failure)].join("\n")
  )
})

/** Asks the model for a proposal's test, and gives the columns that the proposal then has. */
export const draftTest = Effect.fnUntraced(function* (
  proposal: InWorkspace & Pick<TestProposal, "projectId" | "issueId" | "goal" | "environment">,
  { runIds, role, rule }: DraftRequest
) {
  const { projectId, issueId, goal } = proposal
  const { settings } = yield* readEnvironment(proposal, projectId, proposal.environment)
  const environment = {
    ...settings,
    variables: Record.filter(settings.variables ?? {}, (_, name) => !isSecretVariable(name))
  }
  const runs = yield* Effect.forEach(runIds, runResults(proposal).get)
  const pages = runs.flatMap(
    ({ result }) => (result?.kind === "inspect" && result.status === "passed" && result.page) || []
  )
  const unread = runs.flatMap(({ status, message }) =>
    status === "passed" ? [] : `A page could not be read: ${message ?? status}`
  )
  if (pages.length === 0)
    return yield* refuse("conflict", `${unread[0] ?? "No page could be read."} Name other pages in "urls".`)

  const issue = issueId === null ? undefined : yield* issueRows(proposal).get(issueId)
  const tests = issue ? [] : (yield* testSummaries(proposal).page({ limit: 100 }, [{ projectId }])).items
  const fields = { role, rules: rule && [rule.id], tags: issue && ["regression"] }
  const draft = yield* askModel(proposal, {
    projectId,
    instructions: draftInstructions[issue ? "repro" : "coverage"],
    data: {
      "The bug report": issue && `${issue.title}\n\n${issue.description}`,
      "The run that showed it": issue?.runId ? yield* describeRun(proposal, issue.runId) : undefined,
      "The goal": issue ? undefined : goal,
      "The rule": rule?.statement,
      "Tests that exist": tests.map(({ name }) => name).join("\n"),
      "The role": (role === undefined ? environment.role : role) ?? undefined,
      Variables: Object.keys(environment.variables).join(", "),
      ...Object.fromEntries(pages.map((page, at) => [`Page ${at + 1}`, describeInspection(page)]))
    },
    Reply: Draft,
    accept: (reply) => acceptDraft(reply, { environment, pages, isRepro: issue !== undefined, fields })
  })
  return { ...draft, warnings: [...unread, ...draft.warnings] }
})
