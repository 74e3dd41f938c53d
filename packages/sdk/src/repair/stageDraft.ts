import { hash } from "node:crypto"
import { canonical, needsPerson, type Proposal, RepairStore } from "@vera/core/repair"
import * as Effect from "effect/Effect"
import { withStatus } from "./decide.ts"
import type { Draft } from "./planProposals.ts"
import { basisOf, diffOf, editsOf } from "./proposalFiles.ts"

/** Stores a draft as a proposal. Undefined if its edits do not fit the files. The same draft always gets the same id. */
export const stageDraft = (
  root: string,
  { files, ...draft }: Draft,
  status: "staged" | "approved",
  mask: (text: string) => string
) =>
  Effect.gen(function* () {
    const store = yield* RepairStore
    const edits = editsOf(root, draft.splices)
    if (!edits) return undefined
    const basis = basisOf(root, files)
    const id = hash("sha1", canonical([basis, draft.splices.map(canonical).sort()])).slice(0, 8)
    const known = (yield* store.proposals).find((it) => it.id === id)
    const fresh: Proposal = {
      ...{ version: 1, id, status, ...draft, basis, audit: known?.audit ?? [] },
      needsPerson: needsPerson(draft.changes),
      diff: mask(diffOf(edits))
    }
    const proposal =
      known?.status === status
        ? fresh
        : withStatus(fresh, status, status === "staged" ? "vera-agent fix" : "the server")
    return yield* Effect.as(store.save(proposal), proposal)
  })
