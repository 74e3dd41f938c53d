import type { AuditEntry } from "@vera/sdk/api"
import { ScrollText } from "lucide-react"
import type { Pages } from "../data/useRead.ts"
import { Empty } from "../ui/Empty.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"

const describe = ({ details }: AuditEntry) =>
  Object.entries(details)
    // Names say more than ids, and the line is cut short.
    .sort(([a], [b]) => +/id$/i.test(a) - +/id$/i.test(b))
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ")

export const AuditTable = ({ pages }: { pages: Pages<AuditEntry> }) => (
  <PagedTable
    label="Audit log"
    pages={pages}
    keyOf={byId}
    empty={
      <Empty icon={ScrollText} title="No entries">
        Each write is listed here as it is made.
      </Empty>
    }
    columns={[
      {
        header: "Action",
        kind: "main",
        cell: (it) => (
          <>
            <code>{it.action}</code>
            <small title={describe(it)}>{describe(it)}</small>
          </>
        )
      },
      { header: "By", cell: (it) => it.actorName },
      { header: "Through", kind: "detail", cell: (it) => it.surface },
      { header: "When", cell: (it) => <Time at={it.createdAt} /> }
    ]}
  />
)
