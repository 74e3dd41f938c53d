import { api, type ProjectRadar } from "@vera/sdk/api"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { FormDialog } from "../ui/Dialog.tsx"
import { Field, SelectField, TextField } from "../ui/Field.tsx"
import type { FormValues } from "../ui/Form.tsx"
import { TimezoneField } from "../ui/TimezoneField.tsx"

const Fields = ({ radar: { projectId, cron, timezone, environment, role, bounds } }: { radar: ProjectRadar }) => {
  const names = useRead(api.environments.list, { projectId, limit: 200 }).items.map(({ name }) => name)
  return (
    <>
      <div className="fields">
        <Field
          name="cron"
          label="When"
          className="mono"
          list="radar-times"
          placeholder="0 6 * * 1-5"
          hint="As for cron. Empty scans only on demand"
          defaultValue={cron ?? ""}
          autoFocus
        />
        <TimezoneField value={cron ? timezone : undefined} />
        <SelectField
          name="environment"
          label="Environment"
          options={[["", "The default"], ...new Set([...names, ...(environment ? [environment] : [])])]}
          defaultValue={environment ?? ""}
        />
        <Field name="role" label="Role" placeholder="The environment's" defaultValue={role ?? ""} />
      </div>
      <datalist id="radar-times">
        <option value="0 6 * * 1-5">Weekdays at 06:00</option>
        <option value="0 6 * * *">Every day at 06:00</option>
        <option value="0 * * * *">Every hour</option>
      </datalist>
      <TextField
        name="bounds.urls"
        label="Pages that no link leads to"
        rows={2}
        hint="One path on each line"
        defaultValue={bounds.urls?.join("\n")}
      />
      <TextField
        name="bounds.exclude"
        label="Never open"
        rows={2}
        hint="One path on each line. A * stands for any text"
        defaultValue={bounds.exclude?.join("\n")}
      />
      <Field
        name="bounds.maxPages"
        label="Most pages"
        type="number"
        placeholder="1000"
        defaultValue={bounds.maxPages}
      />
    </>
  )
}

const linesOf = (form: FormValues, name: string) => (form.text(name) ? form.lines(name) : undefined)

export const RadarDialog = ({ radar, onClose }: { radar: ProjectRadar; onClose: () => void }) => {
  const write = useWrite()
  const save = (form: FormValues) =>
    write(api.radar.configure, {
      projectId: radar.projectId,
      cron: form.optional("cron") ?? null,
      timezone: form.text("timezone"),
      environment: form.optional("environment") ?? null,
      role: form.optional("role") ?? null,
      bounds: {
        ...radar.bounds,
        urls: linesOf(form, "bounds.urls"),
        exclude: linesOf(form, "bounds.exclude"),
        maxPages: form.optional("bounds.maxPages") ? Number(form.text("bounds.maxPages")) : undefined
      }
    })
  return (
    <FormDialog title="When and what to scan" submit="Save" onSubmit={save} onClose={onClose}>
      <Fields radar={radar} />
    </FormDialog>
  )
}
