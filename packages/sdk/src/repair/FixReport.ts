import type { Proposal, TestRefusal } from "@vera/core/repair"

export interface FixOptions {
  /** Only the failed tests that this names: an id, part of a path or title, a `@tag` or `file:line`. */
  readonly test?: string | undefined
  /** Applies each proposal that needs no person. */
  readonly yes?: boolean | undefined
  /** Lets a test tagged `mutating` run again against an app that is not on this machine. */
  readonly mutating?: boolean | undefined
  readonly workers?: number | undefined
}

/** A proposal without what only its application needs. */
export type ProposalReport = Omit<Proposal, "version" | "splices" | "basis">

export interface FixReport {
  readonly proposals: ReadonlyArray<ProposalReport>
  /** One for each failed test that is in no proposal. */
  readonly refusals: ReadonlyArray<TestRefusal>
  readonly warnings: ReadonlyArray<string>
}

export const toReport = ({ version, splices, basis, ...proposal }: Proposal): ProposalReport => proposal
