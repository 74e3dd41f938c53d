import { api, type User } from "@vera/sdk/api"
import { useState } from "react"
import { usePages } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useParam } from "../shell/Navigation.tsx"
import { Badge } from "../ui/Badge.tsx"
import { Copyable } from "../ui/Copyable.tsx"
import { SearchFilter } from "../ui/filters.tsx"
import { Menu } from "../ui/Menu.tsx"
import { ShownOnce } from "../ui/ShownOnce.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"

const Actions = ({ user: { id: userId, email, isDisabled, isPlatformAdmin } }: { user: User }) => {
  const write = useWrite()
  const [isResetting, setResetting] = useState(false)
  return (
    <>
      <Menu
        label={`More for ${email}`}
        items={[
          { label: "Reset password", run: () => setResetting(true) },
          {
            label: isPlatformAdmin ? "Remove as platform admin" : "Make platform admin",
            run: () => write(api.admin.updateUser, { userId, isPlatformAdmin: !isPlatformAdmin })
          },
          {
            label: isDisabled ? "Enable" : "Disable",
            isDanger: !isDisabled,
            run: () => write(api.admin.updateUser, { userId, isDisabled: !isDisabled })
          }
        ]}
      />
      {isResetting && (
        <ShownOnce
          title={`Reset the password of ${email}`}
          lead="Send them the link yourself. It works once, for a day."
          submit="Create link"
          onClose={() => setResetting(false)}
          onSubmit={async () => <Copyable label="link" text={(await write(api.admin.resetPassword, { userId })).url} />}
        />
      )}
    </>
  )
}

export const Users = () => (
  <>
    <div className="row">
      <SearchFilter label="Search by email" />
    </div>
    <PagedTable
      label="Users"
      pages={usePages(api.admin.users, { search: useParam("q")[0] })}
      keyOf={byId}
      empty={<p className="muted">No address holds this text.</p>}
      columns={[
        {
          header: "Name",
          kind: "main",
          cell: (it) => (
            <>
              {it.name} {it.isPlatformAdmin && <Badge tone="info">Platform admin</Badge>}{" "}
              {it.isDisabled && <Badge tone="warn">Disabled</Badge>}
              <small>{it.email}</small>
            </>
          )
        },
        { header: "Joined", kind: "detail", cell: (it) => <Time at={it.createdAt} /> },
        { header: "Actions", kind: "actions", cell: (it) => <Actions user={it} /> }
      ]}
    />
  </>
)
