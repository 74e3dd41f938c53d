import { api, type NotificationChannel, NotificationEvent, type NotificationRule } from "@vera/sdk/api"
import { Plus } from "lucide-react"
import { useState } from "react"
import { usePages, usePeek } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { Badge } from "../../ui/Badge.tsx"
import { DialogButton, FormDialog } from "../../ui/Dialog.tsx"
import { Field, SelectField } from "../../ui/Field.tsx"
import { Menu } from "../../ui/Menu.tsx"
import { Section } from "../../ui/Page.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"
import { TimezoneField } from "../../ui/TimezoneField.tsx"

type Named = ReadonlyArray<{ id: string; name: string }>

const events = { digest: "The daily digest", suite_failed: "A suite fails", scan_failed: "A scan fails" }
const optionsOf = (named: Named) => named.map(({ id, name }) => [id, name] as const)

const RuleDialog = ({ channels, projects, onClose }: { channels: Named; projects: Named; onClose: () => void }) => {
  const write = useWrite()
  const [event, setEvent] = useState("digest")
  return (
    <FormDialog
      title="New rule"
      submit="Save rule"
      onClose={onClose}
      onSubmit={(form) =>
        write(api.notifications.createRule, {
          event: form.oneOf("event", NotificationEvent.literals),
          channelId: form.text("channelId"),
          projectId: form.optional("projectId"),
          time: form.optional("time"),
          timezone: form.optional("timezone")
        })
      }
    >
      <SelectField
        name="event"
        label="What to send"
        hint={event === "digest" && "It covers every project, and is not sent when nothing awaits review"}
        options={Object.entries(events)}
        value={event}
        onChange={({ target }) => setEvent(target.value)}
      />
      <SelectField name="channelId" label="Channel" options={optionsOf(channels)} />
      {event === "digest" ? (
        <div className="fields">
          <Field name="time" label="Time of day" type="time" defaultValue="08:00" />
          <TimezoneField />
        </div>
      ) : (
        <SelectField name="projectId" label="Project" options={[["", "Every project"], ...optionsOf(projects)]} />
      )}
    </FormDialog>
  )
}

export const Rules = ({ channels }: { channels: ReadonlyArray<NotificationChannel> }) => {
  const write = useWrite()
  const projects = usePeek(api.projects.list, { limit: 200 }).data?.items ?? []
  const nameIn = (named: Named, id: string | null) => named.find((it) => it.id === id)?.name
  const actions = ({ id: notificationRuleId, isEnabled, event }: NotificationRule) => (
    <Menu
      label={`More for the rule: ${events[event]}`}
      items={[
        {
          label: isEnabled ? "Pause" : "Resume",
          run: () => write(api.notifications.updateRule, { notificationRuleId, isEnabled: !isEnabled })
        },
        { label: "Delete", isDanger: true, run: () => write(api.notifications.removeRule, { notificationRuleId }) }
      ]}
    />
  )
  return (
    <Section
      title="Rules"
      actions={
        <DialogButton
          icon={Plus}
          dialog={(close) => <RuleDialog channels={channels} projects={projects} onClose={close} />}
        >
          New rule
        </DialogButton>
      }
    >
      <PagedTable
        label="Rules"
        pages={usePages(api.notifications.rules, {})}
        keyOf={byId}
        empty={<p className="muted">Nothing is sent until a rule says what goes where.</p>}
        columns={[
          {
            header: "Event",
            kind: "main",
            cell: (it) => (
              <>
                {events[it.event]} {!it.isEnabled && <Badge>Paused</Badge>}
                <small>
                  {it.time ? `At ${it.time}, ${it.timezone}` : (nameIn(projects, it.projectId) ?? "Every project")}
                </small>
              </>
            )
          },
          { header: "Channel", cell: (it) => nameIn(channels, it.channelId) },
          { header: "Next", kind: "detail", cell: (it) => <Time at={it.nextAt} never="" /> },
          { header: "Actions", kind: "actions", cell: actions }
        ]}
      />
    </Section>
  )
}
