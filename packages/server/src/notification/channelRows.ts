import { ChannelDestination, Id, NotificationChannel } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { Cipher } from "../vault/Cipher.ts"

const noun = "channel"

export const channelRows = table("notification_channels", NotificationChannel, { noun })

const sealedRows = table("notification_channels", Schema.Struct({ id: Id, sealed: Schema.String }), { noun })

const ChannelSecrets = Schema.Struct({
  version: Schema.Literal(1),
  destination: ChannelDestination,
  /** A webhook's signing secrets, the newest first. */
  keys: Schema.Array(Schema.Struct({ secret: Schema.String, untilMs: Schema.optional(Schema.Number) }))
})
export type ChannelSecrets = typeof ChannelSecrets.Type

export const placeOfChannel = (channelId: string) => `channel/${channelId}`

/** The columns that hold a channel's secrets, and what may be shown of them. */
export const sealChannel = (channelId: string, secrets: ChannelSecrets) =>
  Effect.map(Cipher, ({ seal }) => {
    const { destination } = secrets
    return {
      kind: destination.kind,
      hint: destination.kind === "email" ? destination.to.join(", ") : new URL(destination.url).host,
      sealed: seal(placeOfChannel(channelId), JSON.stringify(secrets))
    }
  })

export const openChannel = (scope: InWorkspace, channelId: string) =>
  Effect.zipWith(sealedRows(scope).get(channelId), Cipher, ({ sealed }, { open }) => {
    const secrets: unknown = JSON.parse(open(placeOfChannel(channelId), sealed))
    // A decoding error would quote the secrets.
    if (Schema.is(ChannelSecrets)(secrets)) return secrets
    throw new Error("A channel was saved by a newer Vera. Upgrade vera-server.")
  })
