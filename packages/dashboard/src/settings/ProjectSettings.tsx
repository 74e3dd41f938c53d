import { api } from "@vera/sdk/api"
import { call, useConnection } from "../data/call.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Copyable } from "../ui/Copyable.tsx"
import { Facts } from "../ui/Facts.tsx"
import { Field, TextField } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Page, Section } from "../ui/Page.tsx"
import { toast } from "../ui/toast.tsx"
import { DeleteForGood } from "./DeleteForGood.tsx"

export default function ProjectSettings() {
  const { projectId, name, description, defaultBranch } = useProject()
  const { can, path } = useWorkspace()
  const [write, connection] = [useWrite(), useConnection()]
  return (
    <Page title="Project">
      {can("member") ? (
        <Form
          submit="Save"
          onSubmit={async (form) => {
            await write(api.projects.update, {
              projectId,
              name: form.text("name"),
              description: form.text("description"),
              defaultBranch: form.text("defaultBranch")
            })
            toast("Project saved")
          }}
        >
          <Field name="name" label="Name" defaultValue={name} />
          <TextField name="description" label="Description" rows={2} defaultValue={description} />
          <Field
            name="defaultBranch"
            label="Default branch"
            defaultValue={defaultBranch}
            hint="Its runs decide what is red or flaky"
          />
        </Form>
      ) : (
        <Facts facts={{ Name: name, "Default branch": defaultBranch, Description: description }} />
      )}
      <Section title="Project id" lead="For VERA_PROJECT_ID in CI, and for --project.">
        <Copyable label="project id" text={projectId} />
      </Section>
      {can("admin") && (
        <DeleteForGood
          noun="project"
          name={name}
          loss="Its tests, runs, issues, environments and secrets go with it."
          remove={() => call(connection, api.projects.remove, { projectId }).then(() => location.assign(path))}
        />
      )}
    </Page>
  )
}
