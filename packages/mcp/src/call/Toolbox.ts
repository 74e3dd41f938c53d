import type * as Effect from "effect/Effect"
import type { Reply } from "../reply/Reply.ts"
import type { Tool } from "../Tool.ts"

export interface Answer {
  readonly reply: Reply
  readonly isError: boolean
}

/** The tools of one caller in one place, apart from any protocol. */
export interface Toolbox {
  readonly tools: ReadonlyArray<Tool>
  /** A refusal is an answer, and so is a defect. Interrupting a call leaves the work that it started running. */
  readonly call: (tool: Tool, args: Readonly<Record<string, unknown>>, isByPerson?: boolean) => Effect.Effect<Answer>
}
