import { VeraError } from "@vera/core"
import {
  type Decision,
  isOpen,
  overlap,
  type Proposal,
  type ProposalStatus,
  RepairStore,
  reverseSplices,
  review,
  type Splice,
  shiftSplices
} from "@vera/core/repair"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { basisOf, editsOf, isEdited, writeEdits } from "./proposalFiles.ts"

export interface Reviewer {
  /** For the audit. */
  readonly by: string
  readonly isByPerson: boolean
}

export const withStatus = (proposal: Proposal, status: ProposalStatus, by: string): Proposal => ({
  ...proposal,
  status,
  audit: [...proposal.audit, { status, by, atMs: Date.now() }]
})

/** An undo needs only the files that the repair edited to be as it left them. */
const basisFor = ({ basis, splices, status }: Proposal) =>
  status === "applied"
    ? Object.fromEntries(Object.entries(basis).filter(([file]) => splices.some((it) => it.file === file)))
    : basis

/** Every proposal, after those whose files were edited have become void. */
export const currentProposals = (root: string) =>
  Effect.gen(function* () {
    const store = yield* RepairStore
    return yield* Effect.forEach(yield* store.proposals, (proposal) => {
      if (!isOpen(proposal) || !isEdited(root, proposal.basis)) return Effect.succeed(proposal)
      const voided = withStatus(proposal, "void", "an edit")
      return Effect.as(store.save(voided), voided)
    })
  })

/** A proposal that edits other lines of the same files stays good. */
const rebase = (
  proposal: Proposal,
  made: ReadonlyArray<Splice>,
  before: Proposal["basis"],
  after: Proposal["basis"]
) => {
  const isApplied = proposal.status === "applied"
  const pending = isApplied ? reverseSplices(proposal.splices) : proposal.splices
  const files = Object.keys(before).filter((file) => proposal.basis[file] === before[file])
  const own = made.filter(({ file }) => files.includes(file))
  if (own.length === 0 || pending.some((it) => own.some((one) => overlap(it, one)))) return undefined
  const shifted = shiftSplices(pending, own)
  const basis = { ...proposal.basis, ...Object.fromEntries(files.map((file) => [file, after[file] ?? ""])) }
  return { ...proposal, basis, splices: isApplied ? reverseSplices(shifted) : shifted }
}

/** Applies, rejects or undoes the proposal with this id, and enters that in its audit. */
export const decide = (root: string, id: string, action: Exclude<Decision["action"], "approve">, reviewer: Reviewer) =>
  Effect.gen(function* () {
    const store = yield* RepairStore
    const all = yield* currentProposals(root)
    const proposal = all.find((it) => it.id === id)
    if (!proposal)
      return yield* new VeraError({
        code: "usage",
        message: `There is no proposal "${id}". List them with: vera-agent fix --log`
      })
    const made = { apply: proposal.splices, undo: reverseSplices(proposal.splices), reject: [] }[action]
    const edits = editsOf(root, made)
    const verdict = review(proposal, { action, ...reviewer, isEdited: !edits || isEdited(root, basisFor(proposal)) })
    if (Either.isLeft(verdict)) return yield* new VeraError({ code: "usage", message: verdict.left.message })

    const files = [...new Set(made.map((it) => it.file))]
    const before = basisOf(root, files)
    yield* writeEdits(root, edits ?? [])
    const after = basisOf(root, files)
    const decided = withStatus({ ...proposal, basis: { ...proposal.basis, ...after } }, verdict.right, reviewer.by)
    yield* store.save(decided)
    for (const other of all) {
      const isLive = other !== proposal && (isOpen(other) || other.status === "applied")
      const rebased = isLive && rebase(other, made, before, after)
      if (rebased) yield* store.save(rebased)
    }
    return decided
  }).pipe(Effect.uninterruptible)
