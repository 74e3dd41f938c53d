import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { type Change, causeOf, needsPerson } from "./Change.ts"

/** `approved` waits for `vera-agent fix` to apply it to a repository's test. `void`: its test was edited since. */
export const ProposalStatus = Schema.Literal("staged", "approved", "applied", "rejected", "undone", "void")
export type ProposalStatus = typeof ProposalStatus.Type

/** One line of a proposal's audit. */
export const ReviewEntry = Schema.Struct({ status: ProposalStatus, by: Schema.String, atMs: Schema.Number })
export type ReviewEntry = typeof ReviewEntry.Type

export interface Reviewed {
  readonly status: ProposalStatus
  readonly changes: ReadonlyArray<Change>
}

export interface Decision {
  readonly action: "approve" | "apply" | "reject" | "undo"
  /** Auto-repair and `--yes` are not a person. */
  readonly isByPerson: boolean
  /** The test differs from the one that was proved or, for `undo`, from the one that the repair left. */
  readonly isEdited: boolean
}

export interface Denial {
  /** After `void`, store that status. */
  readonly reason: "void" | "needs-person" | "wrong-status" | "edited"
  readonly message: string
}

const moves = {
  approve: { from: ["staged"], to: "approved" },
  apply: { from: ["staged", "approved"], to: "applied" },
  reject: { from: ["staged", "approved"], to: "rejected" },
  undo: { from: ["applied", "approved"], to: "undone" }
} as const

export const isOpen = ({ status }: Pick<Reviewed, "status">): boolean => status === "staged" || status === "approved"

/** The status that a decision gives a proposal, or why it cannot be made. */
export const review = (
  { status, changes }: Reviewed,
  { action, isByPerson, isEdited }: Decision
): Either.Either<ProposalStatus, Denial> => {
  const deny = (reason: Denial["reason"], message: string) => Either.left({ reason, message })
  const { from, to } = moves[action]
  const isAccepting = action === "approve" || action === "apply"
  if (status === "void" || (isAccepting && isEdited && isOpen({ status })))
    return deny("void", "The proposal is void, since its test was edited after the proof. Look for a repair again.")
  if (!from.some((it) => it === status))
    return deny("wrong-status", `The proposal is ${status}, so it cannot be ${to}.`)
  if (action === "undo" && status === "applied" && isEdited)
    return deny("edited", "The test was edited after the repair. Put the old locator back by hand.")
  if (isAccepting && status === "staged" && !isByPerson && needsPerson(changes))
    return deny("needs-person", `A person must approve it. ${changes.flatMap(({ flags }) => flags)[0]?.message}`)
  return Either.right(to)
}

/** The proposal, rejected or undone, that bars these changes from being staged again. */
export const barredBy = <Earlier extends Reviewed>(
  changes: ReadonlyArray<Change>,
  earlier: ReadonlyArray<Earlier>
): Earlier | undefined => {
  const causes = new Set(changes.map(causeOf))
  return earlier.find(
    (it) => (it.status === "rejected" || it.status === "undone") && it.changes.some((one) => causes.has(causeOf(one)))
  )
}
