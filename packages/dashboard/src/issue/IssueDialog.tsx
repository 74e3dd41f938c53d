import { api, type Issue } from "@vera/sdk/api"
import { navigate } from "wouter/use-browser-location"
import { useWrite } from "../data/useWrite.ts"
import { useProject } from "../shell/place.ts"
import { FormDialog } from "../ui/Dialog.tsx"
import { Field, SelectField, TextField } from "../ui/Field.tsx"
import type { FormValues } from "../ui/Form.tsx"
import { optionsOf, severities } from "./issueLooks.tsx"

type Draft = Partial<Pick<Issue, "id" | "title" | "description" | "severity" | "runId">>

/** Edits a draft that has an id. Otherwise it files an issue, and opens it. */
export const IssueDialog = ({ draft = {}, onClose }: { draft?: Draft; onClose: () => void }) => {
  const { projectId, path } = useProject()
  const write = useWrite()
  const save = async (form: FormValues) => {
    const fields = {
      title: form.text("title"),
      description: form.text("description"),
      severity: form.oneOf("severity", severities)
    }
    if (draft.id) return write(api.issues.update, { issueId: draft.id, ...fields })
    const { id } = await write(api.issues.create, { projectId, runId: draft.runId ?? undefined, ...fields })
    return navigate(`${path}/issues/${id}`)
  }
  return (
    <FormDialog
      lead={!draft.id && draft.runId && "It links to this run and its evidence."}
      title={draft.id ? "Edit the issue" : "File an issue"}
      submit={draft.id ? "Save" : "File issue"}
      isWide
      onSubmit={save}
      onClose={onClose}
    >
      <Field name="title" label="Title" defaultValue={draft.title} autoFocus />
      <TextField
        name="description"
        label="Description"
        rows={7}
        hint="Where it happens, what you did, and what you expected"
        defaultValue={draft.description}
      />
      <SelectField
        name="severity"
        label="Severity"
        hint="An open critical issue stops a release"
        options={optionsOf(severities)}
        defaultValue={draft.severity ?? "medium"}
      />
    </FormDialog>
  )
}
