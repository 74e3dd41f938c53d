import type { Status, VeraError } from "@vera/core"
import type { SuiteRun } from "../api/runs/SuiteRun.ts"

/** A run that an agent had in hand. One that it gave back or lost is `cancelled`. */
export interface AgentRun {
  readonly runId: string
  readonly name: string
  readonly status: Status
  readonly durationMs: number
  readonly message?: string | undefined
}

export type AgentEvent =
  /** The token is good and the browser starts. */
  | { readonly _tag: "Ready"; readonly url: string; readonly workspace: string; readonly name: string }
  | { readonly _tag: "Queued"; readonly suiteRun: SuiteRun }
  | { readonly _tag: "Ran"; readonly run: AgentRun }
  /** The server is away, and the agent keeps trying. */
  | { readonly _tag: "Troubled"; readonly error: VeraError }

export type TagWatchEvent =
  | AgentEvent
  | { readonly _tag: "Armed"; readonly folder: string; readonly tags: ReadonlyArray<string> }
  | { readonly _tag: "Finished"; readonly suiteRun: SuiteRun }
  /** The pass has no verdict. The next save tries again. */
  | { readonly _tag: "Broken"; readonly error: VeraError }
