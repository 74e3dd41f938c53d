import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { YieldWrap } from "effect/Utils"
import type { Failure } from "./call/ToolError.ts"
import type { Checkout } from "./checkout/Checkout.ts"
import type { Reply } from "./reply/Reply.ts"
import type { Team } from "./team/Team.ts"

/** What a write would do. Nothing has changed until `apply` runs, and only a confirmed call runs it. */
export interface Change {
  readonly preview: Reply
  readonly apply: Effect.Effect<Reply, Failure>
}

/**
 * - `read` changes nothing.
 * - `run` sets a browser or a model to work, and leaves history or a draft. It needs no confirmation.
 * - `add` keeps something new, and `edit` alters what is kept. Both need `confirm: true`.
 * - `stop` ends work that is under way.
 */
export type Kind = "read" | "run" | "add" | "edit" | "stop"

export interface Call {
  /** A resent call has the key of the first. Work that is started under one key starts once. */
  readonly key: string
  /** The client put this call to a person, who agreed. */
  readonly isByPerson: boolean
}

type Confirmation<K extends Kind> = K extends "add" | "edit" ? { readonly confirm?: boolean } : unknown
type Outcome<K extends Kind> = K extends "add" | "edit" ? Change : Reply
type Body<Input, Place, Output> = (
  input: Input,
  place: Place,
  call: Call
) => Generator<YieldWrap<Effect.Effect<unknown, Failure>>, Output, never>

interface Definition<K extends Kind, Input> {
  readonly kind: K
  /** A write that also starts a browser. */
  readonly alsoRuns?: boolean
  /** The client is asked to get a person's approval, whatever it lets other tools do. */
  readonly needsPerson?: boolean
  readonly onServer?: Body<Input, Team, Outcome<K>>
  readonly inCheckout?: Body<Input, Checkout, Outcome<K>>
  /** In a checkout with a server: this call is about something that the server holds. */
  readonly isForServer?: (input: Input) => boolean
  /** In a checkout with a server, the reply also holds the server's, as `server`. */
  readonly addsServer?: boolean
}

// biome-ignore lint/suspicious/noExplicitAny: schemas are invariant, so only `any` stands for every tool
export interface Tool<Input = any> extends Definition<Kind, Input> {
  readonly name: string
  readonly description: string
  readonly fields: Schema.Struct.Fields
  readonly input: Schema.Schema<Input, unknown>
}

export const isWrite = ({ kind }: { readonly kind: Kind }): boolean => kind === "add" || kind === "edit"

const confirm = Schema.optional(
  Schema.Boolean.annotations({ description: "True after the user's yes. Else a preview" })
)

/** Every model reads each description and field in each conversation, so they are few words. */
export const tool = <const K extends Kind, Fields extends Schema.Struct.Fields>(
  name: string,
  description: string,
  { input, ...definition }: { readonly input: Fields } & Definition<K, Schema.Struct.Type<Fields> & Confirmation<K>>
): Tool => {
  const fields = { ...input, ...(isWrite(definition) && { confirm }) }
  return { ...definition, name, description, fields, input: Schema.make(Schema.Struct(fields).ast) }
}

/** The change of a write whose outcome is there already, as when it is resent. */
export const unchanged = (reply: Reply): Change => {
  const same = { ...reply, note: "This is so already. Nothing changes." }
  return { preview: same, apply: Effect.succeed(same) }
}
