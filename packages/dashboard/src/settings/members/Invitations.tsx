import { api, memberRoles } from "@vera/sdk/api"
import { UserPlus } from "lucide-react"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useWorkspace } from "../../shell/place.ts"
import { Copyable } from "../../ui/Copyable.tsx"
import { DialogButton } from "../../ui/Dialog.tsx"
import { Field, SelectField } from "../../ui/Field.tsx"
import { capital } from "../../ui/format.ts"
import { Section } from "../../ui/Page.tsx"
import { RemoveButton } from "../../ui/RemoveButton.tsx"
import { ShownOnce } from "../../ui/ShownOnce.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"

export const InviteButton = () => {
  const { can } = useWorkspace()
  const write = useWrite()
  const dialog = (close: () => void) => (
    <ShownOnce
      title="Invite somebody"
      lead="Send them the link yourself. It works once, for 7 days."
      submit="Create link"
      onClose={close}
      onSubmit={async (form) => {
        const input = { email: form.text("email"), role: form.oneOf("role", memberRoles) }
        return <Copyable label="invitation link" text={(await write(api.invitations.create, input)).url} />
      }}
    >
      <Field name="email" label="Email" type="email" autoFocus />
      <SelectField
        name="role"
        label="Role"
        defaultValue="member"
        options={memberRoles.filter(can).map((role) => [role, capital(role)])}
      />
    </ShownOnce>
  )
  return (
    <DialogButton look="primary" icon={UserPlus} dialog={dialog}>
      Invite
    </DialogButton>
  )
}

export const Invitations = () => {
  const write = useWrite()
  return (
    <Section title="Open invitations">
      <PagedTable
        label="Open invitations"
        pages={usePages(api.invitations.list, {})}
        keyOf={byId}
        empty={<p className="muted">None. Invite makes a link for one address.</p>}
        columns={[
          { header: "Email", kind: "main", cell: (it) => it.email },
          { header: "Expires", kind: "detail", cell: (it) => <Time at={it.expiresAt} /> },
          { header: "Role", cell: (it) => capital(it.role) },
          {
            header: "Actions",
            kind: "actions",
            cell: (it) => (
              <RemoveButton
                verb="Withdraw"
                name={`the invitation of ${it.email}`}
                consequence="Its link stops working."
                onConfirm={() => write(api.invitations.revoke, { invitationId: it.id })}
              />
            )
          }
        ]}
      />
    </Section>
  )
}
