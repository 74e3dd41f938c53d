import { api, type SavedSchedule, type ScheduleTarget } from "@vera/sdk/api"
import { toString as describeCron } from "cronstrue"
import * as Either from "effect/Either"
import { CalendarClock, Pause, Play } from "lucide-react"
import { useState } from "react"
import { Link } from "wouter"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { EnvironmentField } from "../project/EnvironmentField.tsx"
import { useAddressWith } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button } from "../ui/Button.tsx"
import { FormDialog } from "../ui/Dialog.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Field, SelectField } from "../ui/Field.tsx"
import { fieldError } from "../ui/Form.tsx"
import { RemoveButton } from "../ui/RemoveButton.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { TimezoneField } from "../ui/TimezoneField.tsx"
import { closeEditor, Editing } from "./PlanList.tsx"

const inWords = (cron: string) =>
  Either.getOrUndefined(Either.try(() => describeCron(cron, { use24HourTimeFormat: true })))

const keyOf = (target: ScheduleTarget) => JSON.stringify(target)

/** All that a schedule can start. */
const useTargets = (): Array<{ label: string; target: ScheduleTarget }> => {
  const all = { projectId: useProject().id, limit: 200 }
  const suites = usePeek(api.suites.list, all).data?.items ?? []
  const chains = usePeek(api.chains.list, { limit: 200 }).data?.items ?? []
  const scenarios = usePeek(api.actorScenarios.list, all).data?.items ?? []
  return [
    ...suites.map(({ id, name }) => ({ label: `${name} (suite)`, target: { suiteId: id } })),
    ...chains.map(({ id, name }) => ({ label: `${name} (chain)`, target: { chainId: id } })),
    ...scenarios.map(({ id, name }) => ({ label: `${name} (actor scenario)`, target: { actorScenarioId: id } }))
  ]
}

const ScheduleDialog = ({ schedule }: { schedule: SavedSchedule | undefined }) => {
  const [{ projectId }, write, targets] = [useProject(), useWrite(), useTargets()]
  const [cron, setCron] = useState(schedule?.cron ?? "0 7 * * 1-5")
  return (
    <FormDialog
      title={schedule ? "Edit schedule" : "New schedule"}
      submit="Save"
      onClose={closeEditor}
      onSubmit={async (form) => {
        const fields = {
          cron: cron.trim(),
          timezone: form.text("timezone"),
          environment: form.optional("environment") ?? null
        }
        if (schedule) return write(api.schedules.update, { scheduleId: schedule.id, ...fields })
        const target = targets.find((it) => keyOf(it.target) === form.raw("target"))?.target
        if (!target) throw fieldError("target", "Create a suite, a chain or an actor scenario first")
        return write(api.schedules.create, { projectId, target, ...fields })
      }}
    >
      {!schedule && (
        <SelectField name="target" label="Starts" options={targets.map((it) => [keyOf(it.target), it.label])} />
      )}
      <Field
        name="cron"
        label="When, as cron"
        className="mono"
        value={cron}
        hint={inWords(cron) ?? "Minute, hour, day, month and weekday, or a name such as @daily"}
        onChange={({ target }) => setCron(target.value)}
      />
      <TimezoneField value={schedule?.timezone} />
      <EnvironmentField name="environment" defaultValue={schedule?.environment ?? ""} />
    </FormDialog>
  )
}

export const Schedules = () => {
  const [{ projectId, path }, { can }, write, targets] = [useProject(), useWorkspace(), useWrite(), useTargets()]
  const addressWith = useAddressWith()
  const pages = usePages(api.schedules.list, { projectId })
  const nameOf = ({ target }: SavedSchedule) =>
    targets.find((it) => keyOf(it.target) === keyOf(target))?.label ?? "Schedule"
  return (
    <>
      <PagedTable
        label="Schedules"
        pages={pages}
        keyOf={byId}
        hrefOf={({ id }) => addressWith("edit", id)}
        columns={[
          {
            header: "Starts",
            kind: "main",
            cell: (it) => (
              <>
                {nameOf(it)} {!it.isEnabled && <Badge>Paused</Badge>}
                <small>{[inWords(it.cron) ?? it.cron, it.timezone, it.environment].filter(Boolean).join(" · ")}</small>
              </>
            )
          },
          {
            header: "Last",
            kind: "detail",
            cell: ({ lastAt, lastSuiteRunId }) =>
              lastSuiteRunId ? (
                <Link href={`${path}/suite-runs/${lastSuiteRunId}`}>
                  <Time at={lastAt} />
                </Link>
              ) : (
                <Time at={lastAt} />
              )
          },
          { header: "Next", kind: "detail", cell: ({ nextAt, isEnabled }) => isEnabled && <Time at={nextAt} /> },
          can("member") && {
            header: "Actions",
            kind: "actions",
            cell: (it) => (
              <>
                <Button
                  icon={it.isEnabled ? Pause : Play}
                  onClick={() => write(api.schedules.update, { scheduleId: it.id, isEnabled: !it.isEnabled })}
                >
                  {it.isEnabled ? "Pause" : "Resume"}
                </Button>
                <RemoveButton
                  name={`the schedule of ${nameOf(it)}`}
                  consequence="What it starts stays, and so do its runs."
                  onConfirm={() => write(api.schedules.remove, { scheduleId: it.id })}
                />
              </>
            )
          }
        ]}
        empty={
          <Empty icon={CalendarClock} title="No schedules yet">
            A schedule runs a suite, a chain or an actor scenario on a timer, such as each morning. Choose “New
            schedule” to make one.
          </Empty>
        }
      />
      <Editing pages={pages}>{(schedule) => <ScheduleDialog key={schedule?.id} schedule={schedule} />}</Editing>
    </>
  )
}
