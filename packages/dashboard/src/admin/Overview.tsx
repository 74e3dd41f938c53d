import { api, type WorkspaceOverview } from "@vera/sdk/api"
import { ChevronDown, Plus } from "lucide-react"
import { useAccount } from "../account/SignedIn.tsx"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { Button } from "../ui/Button.tsx"
import { ConfirmButton, DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Field } from "../ui/Field.tsx"
import { count, duration, plural } from "../ui/format.ts"
import { Loaded } from "../ui/Loaded.tsx"
import { Menu } from "../ui/Menu.tsx"
import { Section } from "../ui/Page.tsx"
import { Stat } from "../ui/Stat.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"

type Workspace = typeof WorkspaceOverview.Type

const Workspaces = () => {
  const { user, workspaces: own } = useAccount()
  const write = useWrite()
  const plans = usePeek(api.workspaces.plans, {}).data?.items ?? []
  const planOf = ({ id: workspaceId, plan }: Workspace) => (
    <Menu
      trigger={
        <Button>
          {plan ?? "No plan"} <ChevronDown />
        </Button>
      }
      items={[...plans.map(({ name }) => name), null].map((name) => ({
        label: name ?? "No plan",
        isChosen: name === plan,
        run: () => write(api.admin.setPlan, { workspaceId, plan: name })
      }))}
    />
  )
  const joining = ({ id: workspaceId, name }: Workspace) =>
    !own.some(({ id }) => id === workspaceId) && (
      <ConfirmButton
        question={`Become an owner of ${name}?`}
        consequence="Its audit log will show that you did."
        confirm="Join as owner"
        onConfirm={() => write(api.admin.addOwner, { workspaceId, userId: user.id })}
      >
        Join
      </ConfirmButton>
    )
  const dialog = (close: () => void) => (
    <FormDialog
      title="New workspace"
      lead="You become its owner."
      submit="Create"
      onClose={close}
      onSubmit={(form) => write(api.workspaces.create, { name: form.text("name") })}
    >
      <Field name="name" label="Name" autoFocus />
    </FormDialog>
  )
  return (
    <Section
      title="Workspaces"
      actions={
        <DialogButton icon={Plus} dialog={dialog}>
          New workspace
        </DialogButton>
      }
    >
      <PagedTable
        label="Workspaces"
        pages={usePages(api.admin.workspaces, {})}
        keyOf={byId}
        columns={[
          { header: "Name", kind: "main", cell: (it) => it.name },
          { header: "Members", cell: (it) => count(it.members) },
          { header: "Projects", kind: "detail", cell: (it) => count(it.projects) },
          { header: "Created", kind: "detail", cell: (it) => <Time at={it.createdAt} /> },
          plans.length > 0 && { header: "Plan", cell: planOf },
          { header: "Actions", kind: "actions", cell: joining }
        ]}
      />
    </Section>
  )
}

export const Overview = () => (
  <>
    <Loaded query={usePeek(api.admin.overview, {})}>
      {({ users, workspaces, projects, greenWorkspaces, medianFirstGreenMs }) => (
        <div className="cards">
          <Stat label="Time to first green" value={medianFirstGreenMs === null ? "–" : duration(medianFirstGreenMs)}>
            <small>
              {medianFirstGreenMs === null
                ? "No run has passed yet"
                : `The median of ${plural(greenWorkspaces, "workspace")}, from creation to the first run that passed`}
            </small>
          </Stat>
          <Stat label="Workspaces" value={count(workspaces)}>
            <small>{count(workspaces - greenWorkspaces)} with no green run yet</small>
          </Stat>
          <Stat label="Projects" value={count(projects)} />
          <Stat label="Users" value={count(users)} href="/admin/users" />
        </div>
      )}
    </Loaded>
    <Workspaces />
  </>
)
