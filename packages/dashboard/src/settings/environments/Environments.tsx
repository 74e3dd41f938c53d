import { api } from "@vera/sdk/api"
import { Globe, Plus } from "lucide-react"
import { useParams } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useProject, useWorkspace } from "../../shell/place.ts"
import { Badge } from "../../ui/Badge.tsx"
import { DialogButton, FormDialog } from "../../ui/Dialog.tsx"
import { Empty } from "../../ui/Empty.tsx"
import { Page } from "../../ui/Page.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Environment } from "./Environment.tsx"
import { BasicFields, readBasics, runTargets } from "./environmentForm.tsx"

const List = () => {
  const { projectId, path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const hrefOf = ({ id }: { id: string }) => `${path}/settings/environments/${id}`
  const dialog = (close: () => void) => (
    <FormDialog
      title="New environment"
      submit="Create"
      onClose={close}
      onSubmit={async (form) =>
        navigate(hrefOf(await write(api.environments.create, { projectId, ...readBasics(form) })))
      }
    >
      <BasicFields />
    </FormDialog>
  )
  return (
    <Page
      title="Environments"
      lead="A place where the app runs, with its variables, secrets and roles."
      actions={
        mayWrite && (
          <DialogButton look="primary" icon={Plus} dialog={dialog}>
            New environment
          </DialogButton>
        )
      }
    >
      <PagedTable
        label="Environments"
        pages={usePages(api.environments.list, { projectId })}
        keyOf={byId}
        hrefOf={hrefOf}
        empty={
          <Empty icon={Globe} title="No environments">
            The server needs one to run tests and scans. {mayWrite ? "Create one" : "A member can create one"} with the
            address of your app.
          </Empty>
        }
        columns={[
          {
            header: "Name",
            kind: "main",
            cell: (it) => (
              <>
                {it.name} {it.isDefault && <Badge tone="info">Default</Badge>}
                <small>{it.settings.baseUrl}</small>
              </>
            )
          },
          { header: "Runs on", cell: (it) => runTargets[it.runTarget] },
          { header: "Secrets", kind: "detail", cell: (it) => it.secrets.length },
          { header: "Roles", kind: "detail", cell: (it) => it.roles.length }
        ]}
      />
    </Page>
  )
}

export default function Environments() {
  const { id } = useParams()
  return id ? <Environment key={id} environmentId={id} /> : <List />
}
