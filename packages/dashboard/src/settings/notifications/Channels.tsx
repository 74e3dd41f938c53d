import { api, type NotificationChannel } from "@vera/sdk/api"
import { Bell, Plus } from "lucide-react"
import { useState } from "react"
import { useWrite } from "../../data/useWrite.ts"
import { Badge } from "../../ui/Badge.tsx"
import { Button } from "../../ui/Button.tsx"
import { DialogButton, FormDialog } from "../../ui/Dialog.tsx"
import { Empty } from "../../ui/Empty.tsx"
import { Menu } from "../../ui/Menu.tsx"
import { Section } from "../../ui/Page.tsx"
import { ShownOnce } from "../../ui/ShownOnce.tsx"
import { byId, Table } from "../../ui/Table.tsx"
import { toast } from "../../ui/toast.tsx"
import { ChannelDialog, channelKinds, SigningSecret } from "./ChannelDialog.tsx"

const Actions = ({ channel }: { channel: NotificationChannel }) => {
  const { id: channelId, name, isEnabled } = channel
  const write = useWrite()
  const [open, setOpen] = useState<"change" | "rotate" | "delete">()
  const close = () => setOpen(undefined)
  const test = async () => {
    const { status, attempts } = await write(api.notifications.test, { channelId })
    if (status !== "delivered") throw new Error(`${name} did not take the message. ${attempts.at(-1)?.outcome ?? ""}`)
    toast(`${name} took the message`)
  }
  const rotate = async () => (
    <SigningSecret secret={(await write(api.notifications.rotateSecret, { channelId })).signingSecret ?? ""} />
  )
  return (
    <>
      <Button aria-label={`Test ${name}`} onClick={test}>
        Test
      </Button>
      <Menu
        label={`More for ${name}`}
        items={[
          {
            label: isEnabled ? "Pause" : "Resume",
            run: () => write(api.notifications.updateChannel, { channelId, isEnabled: !isEnabled })
          },
          { label: "Change", run: () => setOpen("change") },
          channel.kind === "webhook" && { label: "New signing secret", run: () => setOpen("rotate") },
          { label: "Delete", isDanger: true, run: () => setOpen("delete") }
        ]}
      />
      {open === "change" && <ChannelDialog channel={channel} onClose={close} />}
      {open === "rotate" && (
        <ShownOnce
          title="New signing secret"
          lead="The old one also signs for a day."
          submit="Create"
          onSubmit={rotate}
          onClose={close}
        />
      )}
      {open === "delete" && (
        <FormDialog
          title={`Delete ${name}?`}
          lead="Its rules and its log go with it."
          submit="Delete"
          look="danger"
          onSubmit={() => write(api.notifications.removeChannel, { channelId })}
          onClose={close}
        />
      )}
    </>
  )
}

export const Channels = ({ channels }: { channels: ReadonlyArray<NotificationChannel> }) => (
  <Section
    title="Channels"
    actions={
      <DialogButton icon={Plus} dialog={(close) => <ChannelDialog onClose={close} />}>
        New channel
      </DialogButton>
    }
  >
    <Table
      label="Channels"
      items={channels}
      keyOf={byId}
      empty={
        <Empty icon={Bell} title="No channels">
          Add where messages go, then a rule that says which.
        </Empty>
      }
      columns={[
        {
          header: "Name",
          kind: "main",
          cell: (it) => (
            <>
              {it.name} {!it.isEnabled && <Badge tone={it.problem ? "bad" : "neutral"}>Paused</Badge>}
              <small>{it.problem ?? it.hint}</small>
            </>
          )
        },
        { header: "Kind", kind: "detail", cell: (it) => channelKinds[it.kind] },
        { header: "Actions", kind: "actions", cell: (it) => <Actions channel={it} /> }
      ]}
    />
  </Section>
)
