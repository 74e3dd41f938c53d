import { api, type ChannelDestination, type NotificationChannel } from "@vera/sdk/api"
import { useState } from "react"
import { useWrite } from "../../data/useWrite.ts"
import { Copyable } from "../../ui/Copyable.tsx"
import { Field, SelectField } from "../../ui/Field.tsx"
import type { FormValues } from "../../ui/Form.tsx"
import { ShownOnce } from "../../ui/ShownOnce.tsx"

export const channelKinds = { slack: "Slack", email: "Email", webhook: "Webhook" }

export const SigningSecret = ({ secret }: { secret: string }) => (
  <>
    <p>Each message is signed with this secret, in the Standard Webhooks way.</p>
    <Copyable label="signing secret" text={secret} />
  </>
)

const readDestination = (form: FormValues): ChannelDestination => {
  const kind = form.oneOf("kind", ["slack", "email", "webhook"])
  if (kind !== "email") return { kind, url: form.text("destination.url") }
  const [first = "", ...others] = form.list("destination.to")
  return {
    kind,
    to: [first, ...others],
    from: form.text("destination.from"),
    host: form.text("destination.host"),
    port: form.optional("destination.port") ? Number(form.text("destination.port")) : undefined,
    security: form.oneOf("destination.security", ["starttls", "tls", "none"]),
    user: form.optional("destination.user"),
    password: form.raw("destination.password") || undefined
  }
}

const EmailFields = () => (
  <>
    <Field name="destination.to" label="To" hint="Addresses between commas" />
    <Field name="destination.from" label="From" type="email" />
    <div className="fields">
      <Field name="destination.host" label="SMTP host" />
      <Field name="destination.port" label="Port" type="number" placeholder="587" />
      <SelectField
        name="destination.security"
        label="Security"
        options={[
          ["starttls", "STARTTLS"],
          ["tls", "TLS"],
          ["none", "None"]
        ]}
      />
      <Field name="destination.user" label="User" />
      <Field name="destination.password" label="Password" type="password" autoComplete="new-password" />
    </div>
  </>
)

/** The server never gives a destination back, so a change enters it whole. */
export const ChannelDialog = ({ channel, onClose }: { channel?: NotificationChannel; onClose: () => void }) => {
  const write = useWrite()
  const [kind, setKind] = useState<string>(channel?.kind ?? "slack")
  return (
    <ShownOnce
      title={channel ? `Change ${channel.name}` : "New channel"}
      submit="Save channel"
      onClose={onClose}
      onSubmit={async (form) => {
        const input = { name: form.text("name"), destination: readDestination(form) }
        if (channel) return void (await write(api.notifications.updateChannel, { channelId: channel.id, ...input }))
        const { signingSecret } = await write(api.notifications.createChannel, input)
        return signingSecret && <SigningSecret secret={signingSecret} />
      }}
    >
      <div className="fields">
        <Field name="name" label="Name" defaultValue={channel?.name} autoFocus />
        <SelectField
          name="kind"
          label="Kind"
          options={Object.entries(channelKinds).filter(([it]) => !channel || it === channel.kind)}
          value={kind}
          onChange={({ target }) => setKind(target.value)}
        />
      </div>
      {kind === "email" ? (
        <EmailFields />
      ) : (
        <Field
          name="destination.url"
          label="URL"
          type="url"
          hint={kind === "slack" ? "The address of an incoming webhook of Slack" : "Vera posts JSON to it"}
        />
      )}
    </ShownOnce>
  )
}
