import type { TestProposal } from "@vera/sdk/api"
import { printable } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import { asRefusals } from "../access/implement.ts"
import { claimedForQuestion } from "../ai/askModel.ts"
import { notify, Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { type DraftRequest, draftTest } from "./draftTest.ts"
import { proposalRows } from "./proposalRows.ts"

interface Claimed extends InWorkspace, Omit<TestProposal, "firstRun"> {
  readonly request: DraftRequest
  readonly claims: number
}

/** Each claim may cost the workspace a request to its model. */
const mostClaims = 3

const claimReady = Effect.flatMap(
  Sql,
  (sql) => sql<Claimed>`
    update test_proposals set claims = claims + 1, claimed_until = ${claimedForQuestion(sql)}
    where id in (
      select id from test_proposals p where status = 'drafting' and coalesce(claimed_until < now(), true)
        and not exists (
          select 1 from json_array_elements_text(p.request -> 'runIds') as look (id) join runs on runs.id = look.id::uuid
          where runs.finished_at is null)
      order by id limit 10 for no key update skip locked)
    returning *`
)

const finishDraft = Effect.fnUntraced(function* (proposal: Claimed) {
  const { id, claims } = proposal
  const write = (values: Record<string, unknown>) =>
    proposalRows(proposal).updateAll(values, { id, claims, status: "drafting" })
  const failed = (message: string) => Effect.succeed({ status: "failed", message: printable(message, 2000) })
  const drafting =
    claims > mostClaims
      ? failed("The server stopped each time that it wrote this draft. Ask again.")
      : draftTest(proposal, proposal.request)
  const columns = yield* asRefusals<Record<string, unknown>, Effect.Effect.Context<typeof drafting>>(drafting).pipe(
    Effect.catchAll(({ message }) => failed(message)),
    Effect.catchAllDefect((defect) =>
      Effect.zipRight(Effect.logError("a draft failed", defect), failed("The server broke down on this draft."))
    ),
    Effect.onInterrupt(() => Effect.ignore(write({ claimedUntil: null })))
  )
  yield* write(columns)
  yield* notify(id)
})

/** Has the model write each proposal whose pages have been read. */
export const draftProposals = Effect.gen(function* () {
  for (const proposal of yield* claimReady) yield* Effect.forkScoped(Effect.ignoreLogged(finishDraft(proposal)))
})
