import { api, type Member, memberRoles } from "@vera/sdk/api"
import { ChevronDown } from "lucide-react"
import { useAccount } from "../../account/SignedIn.tsx"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useWorkspace } from "../../shell/place.ts"
import { Badge } from "../../ui/Badge.tsx"
import { Button } from "../../ui/Button.tsx"
import { capital } from "../../ui/format.ts"
import { Menu } from "../../ui/Menu.tsx"
import { Page } from "../../ui/Page.tsx"
import { RemoveButton } from "../../ui/RemoveButton.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"
import { toast } from "../../ui/toast.tsx"
import { Invitations, InviteButton } from "./Invitations.tsx"

export default function Members() {
  const { can } = useWorkspace()
  const { user } = useAccount()
  const write = useWrite()
  const mayChange = ({ role }: Member) => can("admin") && can(role)
  const roleOf = (member: Member) => (
    <Menu
      trigger={
        <Button aria-label={`${capital(member.role)}: change the role of ${member.name}`}>
          {capital(member.role)} <ChevronDown />
        </Button>
      }
      items={memberRoles.filter(can).map((role) => ({
        label: capital(role),
        isChosen: role === member.role,
        run: () =>
          write(api.members.update, { memberId: member.id, role }).then(() => toast(`${member.name} is now ${role}`))
      }))}
    />
  )
  return (
    <Page
      title="Members"
      lead="Viewers read. Members also write and run tests. Admins manage people and tokens, and owners the workspace."
      actions={can("admin") && <InviteButton />}
    >
      <PagedTable
        label="Members"
        pages={usePages(api.members.list, {})}
        keyOf={byId}
        columns={[
          {
            header: "Name",
            kind: "main",
            cell: (it) => (
              <>
                {it.name} {it.userId === user.id && <Badge>You</Badge>}
                {it.isDisabled && <Badge tone="warn">Disabled</Badge>}
                <small>{it.email}</small>
              </>
            )
          },
          { header: "Joined", kind: "detail", cell: (it) => <Time at={it.createdAt} /> },
          { header: "Role", cell: (it) => (mayChange(it) ? roleOf(it) : capital(it.role)) },
          can("admin") && {
            header: "Actions",
            kind: "actions",
            cell: (it) =>
              mayChange(it) &&
              it.userId !== user.id && (
                <RemoveButton
                  verb="Remove"
                  name={it.name}
                  consequence="They lose access at once, and their personal tokens stop working."
                  onConfirm={() => write(api.members.remove, { memberId: it.id })}
                />
              )
          }
        ]}
      />
      {can("admin") && <Invitations />}
    </Page>
  )
}
