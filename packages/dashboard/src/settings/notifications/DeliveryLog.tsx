import { api, type NotificationChannel, SentNotification } from "@vera/sdk/api"
import { Send } from "lucide-react"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useParam } from "../../shell/Navigation.tsx"
import { Badge } from "../../ui/Badge.tsx"
import { Button } from "../../ui/Button.tsx"
import { Empty } from "../../ui/Empty.tsx"
import { SelectFilter } from "../../ui/filters.tsx"
import { capital, plural } from "../../ui/format.ts"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"

const statuses = SentNotification.fields.status.literals
const tones = { pending: "warn", delivered: "good", failed: "bad" } as const

const Attempts = ({ sent: { attempts, nextAt } }: { sent: SentNotification }) => (
  <small title={attempts.map(({ at, outcome }) => `${at} ${outcome}`).join("\n")}>
    {attempts.at(-1)?.outcome} · {plural(attempts.length, "attempt")}
    {nextAt && " · next "}
    <Time at={nextAt} never="" />
  </small>
)

export const DeliveryLog = ({ channels }: { channels: ReadonlyArray<NotificationChannel> }) => {
  const [[status], [channelId]] = [useParam("status", statuses), useParam("channel")]
  const write = useWrite()
  const pages = usePages(
    api.notifications.log,
    { status, channelId },
    { everyMs: (items) => items.some((it) => it.status === "pending") && 3000 }
  )
  return (
    <div className="stack">
      <div className="row">
        <SelectFilter
          label="Channel"
          param="channel"
          any="Any channel"
          options={channels.map((it) => [it.id, it.name])}
        />
        <SelectFilter
          label="Status"
          param="status"
          any="Any status"
          options={statuses.map((it) => [it, capital(it)])}
        />
      </div>
      <PagedTable
        label="Delivery log"
        pages={pages}
        keyOf={byId}
        empty={
          <Empty icon={Send} title="No messages">
            Each is listed here with its attempts. A channel's Test button sends one now.
          </Empty>
        }
        columns={[
          {
            header: "Message",
            kind: "main",
            cell: (it) => (
              <>
                {it.title} <Attempts sent={it} />
              </>
            )
          },
          { header: "Channel", kind: "detail", cell: (it) => channels.find(({ id }) => id === it.channelId)?.name },
          { header: "Status", cell: (it) => <Badge tone={tones[it.status]}>{capital(it.status)}</Badge> },
          { header: "When", kind: "detail", cell: (it) => <Time at={it.createdAt} /> },
          {
            header: "Actions",
            kind: "actions",
            cell: (it) =>
              it.status === "failed" && (
                <Button onClick={() => write(api.notifications.retry, { notificationId: it.id })}>Send again</Button>
              )
          }
        ]}
      />
    </div>
  )
}
