import { api, Issue, type RunDetail } from "@vera/sdk/api"
import { CircleDot } from "lucide-react"
import { navigate } from "wouter/use-browser-location"
import { useWrite } from "../data/useWrite.ts"
import { useProject } from "../shell/place.ts"
import { DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Field, SelectField, TextField } from "../ui/Field.tsx"
import type { FormValues } from "../ui/Form.tsx"
import { capital } from "../ui/format.ts"
import { toast } from "../ui/toast.tsx"

const severities = Issue.fields.severity.literals

export const FileIssue = ({ run }: { run: RunDetail }) => {
  const [{ projectId, path }, write] = [useProject(), useWrite()]
  const file = async (form: FormValues) => {
    const { id: issueId, number } = await write(api.issues.create, {
      projectId,
      runId: run.id,
      title: form.text("title"),
      description: form.text("description"),
      severity: form.oneOf("severity", severities)
    })
    toast(`Filed issue #${number}`, { label: "Open", run: () => navigate(`${path}/issues/${issueId}`) })
  }
  return (
    <DialogButton
      icon={CircleDot}
      dialog={(close) => (
        <FormDialog
          title="File an issue"
          lead="It links to this run and its evidence."
          submit="File issue"
          onSubmit={file}
          onClose={close}
        >
          <Field
            name="title"
            label="Title"
            defaultValue={`${run.name.slice(0, 280)}${run.status === "failed" ? " fails" : ""}`}
          />
          <TextField
            name="description"
            label="Description"
            rows={6}
            defaultValue={run.result?.message?.slice(0, 10_000)}
          />
          <SelectField
            name="severity"
            label="Severity"
            defaultValue="medium"
            options={severities.map((it) => [it, capital(it)])}
          />
        </FormDialog>
      )}
    >
      File an issue
    </DialogButton>
  )
}
