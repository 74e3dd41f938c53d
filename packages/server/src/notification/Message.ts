import { NotificationType } from "@vera/sdk/api"
import * as Schema from "effect/Schema"

/** What is to be said, in no channel's markup. Any of its text may come from a page. */
export const Message = Schema.Struct({
  version: Schema.Literal(1),
  type: NotificationType,
  title: Schema.String,
  sections: Schema.Array(
    Schema.Struct({
      lines: Schema.Array(Schema.String),
      /** Each `path` is a dashboard page below the workspace's. Labels are Vera's own words. */
      links: Schema.Array(Schema.Struct({ label: Schema.String, path: Schema.String }))
    })
  ),
  /** The same for programs. */
  data: Schema.Record({ key: Schema.String, value: Schema.Unknown })
})
export type Message = typeof Message.Type

/** A message on its way. */
export interface Envelope {
  /** The same on every attempt. */
  readonly id: string
  readonly createdAt: string
  readonly message: Message
  readonly workspaceUrl: string
}

/** What came of one attempt. `outcome` holds nothing of the destination's secrets. */
export interface Receipt {
  /** `gone` also turns the channel off. */
  readonly fate: "delivered" | "retry" | "refused" | "gone"
  readonly outcome: string
  readonly retryAfterSeconds?: number | undefined
}

export const attemptTimeoutMs = 20_000

export const plainText = ({ message, workspaceUrl }: Envelope): string =>
  [
    message.title,
    ...message.sections.map(({ lines, links }) =>
      [...lines, ...links.map(({ label, path }) => `${label}: ${workspaceUrl}${path}`)].join("\n")
    )
  ].join("\n\n")
