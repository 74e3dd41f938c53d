import type { TestCase, TestResult, VeraError } from "@vera/core"
import type { Change, Refusal, RepairStore, Splice, StepChange } from "@vera/core/repair"
import type { Workspace } from "@vera/impact"
import type { Chooser } from "@vera/radar/repair"
import type * as Effect from "effect/Effect"
import type { Team } from "../team/Team.ts"
import type { Ports } from "../Vera.ts"

/** A test whose last run failed. */
export interface Failed {
  readonly test: TestCase
  readonly result: TestResult
}

/** A step test's repair that the server proved and a person approved. */
export interface Approved {
  readonly test: TestCase
  readonly changes: ReadonlyArray<StepChange>
}

export interface RepairSetting {
  readonly workspace: Workspace
  readonly team?: Team | undefined
  /** Whether a test tagged `mutating` may run again at this base URL. */
  readonly mayMutate: (baseUrl: string | undefined) => boolean
  /** Asked about a step test's lost element where Vera cannot tell which one it is. */
  readonly choose?: Chooser | undefined
  readonly workers?: number | undefined
  readonly onProgress: (message: string) => void
}

/** The test failed without these edits, and passed with them. */
export interface Proven {
  readonly changes: ReadonlyArray<Change>
  /** Of the files as they are on the disk. Tests that share a cause give equal splices. */
  readonly splices: ReadonlyArray<Splice>
  /** Files besides the test's own and the edited ones, an edit of which voids the proof. */
  readonly inputs?: ReadonlyArray<string> | undefined
}

export type Finding = { readonly test: TestCase } & ({ readonly proven: Proven } | { readonly refusal: Refusal })

/**
 * Repairs the tests of one kind, with one finding for each. It changes no file of the user's: `fix` groups the findings
 * into proposals, and stages and applies those. It runs in the repository's turn (`takeTurn`).
 */
export type Repairer = (
  failed: ReadonlyArray<Failed>,
  setting: RepairSetting
) => Effect.Effect<ReadonlyArray<Finding>, VeraError, Ports | RepairStore>
