import { api, type Journey, type SavedRule } from "@vera/sdk/api"
import { Pencil } from "lucide-react"
import { usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject } from "../shell/place.ts"
import { DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Field, TextField } from "../ui/Field.tsx"
import type { FormValues } from "../ui/Form.tsx"
import { RemoveButton } from "../ui/RemoveButton.tsx"

export const JourneyDialog = ({ journey, onClose }: { journey?: Journey; onClose: () => void }) => {
  const { projectId } = useProject()
  const write = useWrite()
  const save = (form: FormValues) => {
    const [first = "", ...others] = form.lines("pages")
    const fields = { name: form.text("name"), pages: [first, ...others] as const }
    return journey
      ? write(api.journeys.update, { journeyId: journey.id, ...fields })
      : write(api.journeys.create, { projectId, ...fields })
  }
  return (
    <FormDialog
      title={journey ? "Edit the journey" : "New journey"}
      submit="Save journey"
      onSubmit={save}
      onClose={onClose}
    >
      <Field name="name" label="Name" defaultValue={journey?.name} autoFocus />
      <TextField
        name="pages"
        label="Pages"
        className="mono"
        hint="One path on each line. In /orders/:id, the :id is any one segment"
        defaultValue={journey?.pages.join("\n")}
      />
    </FormDialog>
  )
}

export const RuleDialog = ({ rule, onClose }: { rule?: SavedRule; onClose: () => void }) => {
  const { projectId } = useProject()
  const write = useWrite()
  const save = (form: FormValues) => {
    const fields = { statement: form.text("statement"), paths: form.lines("paths"), routes: form.lines("routes") }
    return rule
      ? write(api.rules.update, { ruleId: rule.id, ...fields })
      : write(api.rules.create, { projectId, key: form.text("key"), ...fields })
  }
  return (
    <FormDialog title={rule ? `Edit ${rule.key}` : "New rule"} submit="Save rule" onSubmit={save} onClose={onClose}>
      {!rule && <Field name="key" label="Key" placeholder="tax-shown" hint="What tests claim it by" autoFocus />}
      <TextField name="statement" label="What must stay true" rows={2} defaultValue={rule?.statement} />
      <TextField
        name="paths"
        label="Files and folders"
        rows={2}
        hint="One on each line"
        defaultValue={rule?.paths.join("\n")}
      />
      <TextField name="routes" label="Routes" rows={2} hint="One on each line" defaultValue={rule?.routes.join("\n")} />
    </FormDialog>
  )
}

export const JourneyActions = ({
  journeyId,
  name,
  onGone
}: {
  journeyId: string
  name: string
  onGone: () => void
}) => {
  const write = useWrite()
  const journey = usePeek(api.journeys.get, { journeyId }).data
  return (
    journey && (
      <>
        <DialogButton
          look="quiet"
          icon={Pencil}
          aria-label={`Edit ${name}`}
          dialog={(close) => <JourneyDialog journey={journey} onClose={close} />}
        />
        <RemoveButton
          name={name}
          consequence="No test goes with it."
          onConfirm={() => write(api.journeys.remove, { journeyId }).then(onGone)}
        />
      </>
    )
  )
}

/** A repository's rule is edited there, and has none. */
export const RuleActions = ({ ruleKey: key, onGone }: { ruleKey: string; onGone: () => void }) => {
  const write = useWrite()
  const rule = usePeek(api.rules.list, { projectId: useProject().projectId, key }).data?.items[0]
  return (
    rule && (
      <>
        <DialogButton
          look="quiet"
          icon={Pencil}
          aria-label={`Edit ${key}`}
          dialog={(close) => <RuleDialog rule={rule} onClose={close} />}
        />
        <RemoveButton
          name={key}
          consequence="No test goes with it."
          onConfirm={() => write(api.rules.remove, { ruleId: rule.id }).then(onGone)}
        />
      </>
    )
  )
}
