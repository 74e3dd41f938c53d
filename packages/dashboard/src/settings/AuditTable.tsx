import type { AuditEntry } from "@vera/sdk/api"
import { ScrollText } from "lucide-react"
import type { Pages } from "../data/useRead.ts"
import { Empty } from "../ui/Empty.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"

const rankOf = (key: string) => (key === "name" ? 0 : /id$|^fields$/i.test(key) ? 2 : 1)

const describe = ({ details }: AuditEntry) =>
  Object.entries(details)
    // The line is cut short, so what says least goes last.
    .sort(([a], [b]) => rankOf(a) - rankOf(b))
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
            <small className="phone-only">{it.actorName}</small>
            <small title={describe(it)}>{describe(it)}</small>
          </>
        )
      },
      { header: "By", kind: "detail", cell: (it) => it.actorName },
      { header: "Through", kind: "detail", cell: (it) => it.surface },
      { header: "When", cell: (it) => <Time at={it.createdAt} /> }
    ]}
  />
)
