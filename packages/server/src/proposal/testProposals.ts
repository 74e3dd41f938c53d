import { stepsToInspect } from "@vera/core/steps"
import { api, type InputOf, type Issue, type ProjectEnvironment, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import type { Principal } from "../access/Principal.ts"
import { hasModelKey, keyRequired } from "../ai/modelKeys.ts"
import { notify, Sql } from "../database/Database.ts"
import { newId } from "../database/table.ts"
import { jobEnvironment, readEnvironment } from "../environment/readEnvironment.ts"
import { refuseCredentials } from "../environment/refuseCredentials.ts"
import { issueRows, issues } from "../issue/issues.ts"
import { projectRows } from "../project/projectRows.ts"
import { ruleRows } from "../rule/rules.ts"
import { onlyOnce } from "../run/onlyOnce.ts"
import { runs } from "../run/runs.ts"
import { queueUnsaved, refuseUnrunnable } from "../run/scenarios.ts"
import { lookUntil, waitFor } from "../run/waitFor.ts"
import { columnsOf, tests } from "../test/tests.ts"
import type { DraftRequest } from "./draftTest.ts"
import { lastAssertion } from "./judgeFirstRun.ts"
import { pagesNamedIn } from "./pagesNamedIn.ts"
import { proposalRows, readProposal, runResults, withFirstRun } from "./proposalRows.ts"

type ReproInput = InputOf<typeof api.testProposals.repro>

const mostDrafting = 10
const mostPages = 4
const elementsAPage = 120

/** Queues a look at each page. `draftProposals` takes it from there. */
const beginDraft = Effect.fnUntraced(function* (
  principal: Principal,
  environment: ProjectEnvironment,
  { urls, role }: Pick<ReproInput, "urls" | "role">,
  mentions: string,
  rule?: DraftRequest["rule"]
) {
  if (!(yield* hasModelKey(principal)))
    return yield* keyRequired("Or inspect the page and write the steps yourself, which needs no key.")
  if ((yield* proposalRows(principal).count({ status: "drafting" })) >= mostDrafting)
    return yield* refuse("rate_limited", `A workspace can have ${mostDrafting} drafts under way. Wait for one to end.`)
  const named = urls?.length ? urls : pagesNamedIn(mentions, environment.settings.baseUrl).slice(0, mostPages)
  yield* refuseCredentials(...named)
  const looks = (named.length > 0 ? named : [undefined]).map((url) => ({
    runId: newId(),
    definition: stepsToInspect(url)
  }))
  const look = { environment, role, source: "inspection", narrowing: { limit: elementsAPage } } as const
  for (const { runId, definition } of looks)
    yield* queueUnsaved(principal, { ...look, definition }, { evidence: "never" }, runId)
  const request: DraftRequest = { runIds: looks.map(({ runId }) => runId), role, rule }
  return { status: "drafting", isGenerated: true, request }
})

const takeSteps = Effect.fnUntraced(function* (
  environment: ProjectEnvironment,
  given: NonNullable<ReproInput["definition"]>,
  input: ReproInput
) {
  const { role = given.role, failsAt = lastAssertion(given), symptom } = input
  const definition = { ...given, role }
  yield* columnsOf(definition)
  yield* refuseUnrunnable({ test: definition, environment: jobEnvironment(environment) })
  if (!definition.steps[failsAt])
    return yield* refuse(
      "steps_invalid",
      'End the steps with an "expect" of the right behaviour, or give as "failsAt" the position of the step at which the bug shows.'
    )
  return { status: "proposed", isGenerated: false, definition, failsAt, symptom }
})

const mentionsOf = Effect.fnUntraced(function* (principal: Principal, { title, description, runId }: Issue) {
  const run = runId === null ? undefined : yield* runResults(principal).find({ id: runId })
  return [run?.result?.attempts.at(-1)?.failure?.url, title, description].join("\n")
})

export const testProposals = implement(api.testProposals, {
  *repro(principal, input) {
    const propose = Effect.fnUntraced(function* (id: string) {
      const issue = yield* issueRows(principal).get(input.issueId)
      const environment = yield* readEnvironment(principal, issue.projectId, input.environment)
      const columns = input.definition
        ? yield* takeSteps(environment, input.definition, input)
        : yield* beginDraft(principal, environment, input, yield* mentionsOf(principal, issue))
      const subject = { projectId: issue.projectId, issueId: issue.id, goal: issue.title }
      yield* proposalRows(principal).insert({
        id,
        ...subject,
        environment: environment.name,
        author: principal.name,
        ...columns
      })
    })
    return yield* readProposal(principal, yield* onlyOnce(principal, "testProposals.repro", input, propose))
  },
  *cover(principal, input) {
    const { projectId, goal = "" } = input
    const propose = Effect.fnUntraced(function* (id: string) {
      const environment = yield* readEnvironment(principal, projectId, input.environment)
      const rule = input.rule === undefined ? undefined : yield* ruleRows(principal).get({ projectId, key: input.rule })
      const columns = yield* beginDraft(
        principal,
        environment,
        input,
        goal,
        rule && { id: rule.key, statement: rule.statement }
      )
      yield* proposalRows(principal).insert({
        id,
        projectId,
        goal: goal || (rule?.statement ?? ""),
        environment: environment.name,
        author: principal.name,
        ...columns
      })
    })
    return yield* readProposal(principal, yield* onlyOnce(principal, "testProposals.cover", input, propose))
  },
  *list(principal, { projectId, issueId, status, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const page = yield* proposalRows(principal).page(paging, [
      { projectId, issueId },
      status && sql.in("status", status)
    ])
    return { ...page, items: yield* Effect.forEach(page.items, (row) => withFirstRun(principal, row)) }
  },
  *get(principal, { testProposalId }) {
    return yield* readProposal(principal, testProposalId)
  },
  *wait(principal, { testProposalId: id, timeoutMs = 25_000 }) {
    const { runId } = yield* lookUntil(
      id,
      timeoutMs,
      proposalRows(principal).get(id),
      ({ status }) => status !== "drafting"
    )
    if (runId !== null) yield* waitFor(runId, { timeoutMs }, runResults(principal).get(runId))
    return yield* readProposal(principal, id)
  },
  *approve(principal, { testProposalId: id }) {
    const proposal = yield* proposalRows(principal).lock(id)
    const { status, projectId, issueId, definition, environment, author, isGenerated } = proposal
    if (status === "approved") return yield* withFirstRun(principal, proposal)
    if (status !== "proposed" || !definition) {
      const next = status === "drafting" ? "Wait for its steps, and read them." : "Propose another."
      return yield* refuse("conflict", `The proposal is ${status}, so it cannot be approved. ${next}`)
    }
    const note = isGenerated ? `Written by a model for ${author}` : `Proposed by ${author}`
    const { id: testId } = yield* tests.create(principal, { projectId, definition, note })
    if (issueId !== null) yield* issues.link(principal, { issueId, testId })
    const { id: runId } = yield* runs.start(principal, { testId, environment })
    return yield* withFirstRun(
      principal,
      yield* proposalRows(principal).update(id, { status: "approved", testId, runId })
    )
  },
  *reject(principal, { testProposalId: id }) {
    if ((yield* proposalRows(principal).lock(id)).status === "approved")
      return yield* refuse("conflict", "The proposal was approved, and its test is saved. Delete the test instead.")
    yield* proposalRows(principal).update(id, { status: "rejected" })
    yield* notify(id)
    return yield* readProposal(principal, id)
  }
})
