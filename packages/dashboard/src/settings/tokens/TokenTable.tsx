import { api, type Token, type TokenKind } from "@vera/sdk/api"
import type { ReactNode } from "react"
import { useAccount } from "../../account/SignedIn.tsx"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useWorkspace } from "../../shell/place.ts"
import { Badge } from "../../ui/Badge.tsx"
import { capital } from "../../ui/format.ts"
import { RemoveButton } from "../../ui/RemoveButton.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"

const endOf = ({ revokedAt, expiresAt }: Token) =>
  revokedAt ? "Revoked" : expiresAt && Date.parse(expiresAt) < Date.now() && "Expired"

export const TokenTable = ({ label, kind, empty }: { label: string; kind: TokenKind; empty: ReactNode }) => {
  const { can } = useWorkspace()
  const { user } = useAccount()
  const write = useWrite()
  const isAgent = kind === "agent"
  return (
    <PagedTable
      label={label}
      pages={usePages(api.tokens.list, { kind }, { everyMs: isAgent ? 10_000 : undefined })}
      keyOf={byId}
      empty={empty}
      columns={[
        {
          header: "Name",
          kind: "main",
          cell: (it) => (
            <>
              {it.name} {endOf(it) && <Badge>{endOf(it)}</Badge>}
              <small className="mono">…{it.hint}</small>
            </>
          )
        },
        !isAgent && { header: "Role", kind: "detail", cell: (it) => capital(it.role ?? "") },
        { header: "Expires", kind: "detail", cell: (it) => <Time at={it.expiresAt} /> },
        { header: isAgent ? "Last seen" : "Last used", cell: (it) => <Time at={it.lastUsedAt} /> },
        {
          header: "Actions",
          kind: "actions",
          cell: (it) =>
            !endOf(it) &&
            (can("admin") || it.userId === user.id) && (
              <RemoveButton
                verb="Revoke"
                name={it.name}
                consequence="Whatever uses it is refused from now on."
                onConfirm={() => write(api.tokens.revoke, { tokenId: it.id })}
              />
            )
        }
      ]}
    />
  )
}
