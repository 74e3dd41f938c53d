import { api } from "@vera/sdk/api"
import { FolderPlus } from "lucide-react"
import { navigate } from "wouter/use-browser-location"
import { useWrite } from "../data/useWrite.ts"
import { useWorkspace } from "../shell/place.ts"
import { Empty } from "../ui/Empty.tsx"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Page } from "../ui/Page.tsx"

export default function NewProject() {
  const { path, can } = useWorkspace()
  const write = useWrite()
  if (!can("member"))
    return (
      <Empty icon={FolderPlus} title="Viewers cannot create projects" isPage>
        Ask a member of this workspace to create one.
      </Empty>
    )
  return (
    <Page title="Create a project" lead="A project holds the tests and runs of one repository." isNarrow>
      <Form
        submit="Create project"
        onSubmit={async (form) => {
          const input = { name: form.text("name"), defaultBranch: form.optional("defaultBranch") }
          navigate(`${path}/p/${(await write(api.projects.create, input)).id}`)
        }}
      >
        <Field name="name" label="Name" autoFocus />
        <Field
          name="defaultBranch"
          label="Default branch"
          defaultValue="main"
          hint="Its runs decide what is red or flaky"
        />
      </Form>
    </Page>
  )
}
