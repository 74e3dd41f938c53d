import { leftOutReasons, type ScanSummary } from "@vera/core/radar"
import { api, type RadarScan } from "@vera/sdk/api"
import { usePages } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { ConfirmButton } from "../ui/Dialog.tsx"
import { count, plural } from "../ui/format.ts"
import { Section } from "../ui/Page.tsx"
import { StatusIcon } from "../ui/Status.tsx"
import { byId, PagedTable, Table } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"

const outcomeOf = ({ status, problem, summary, isFirst, changes, newChanges }: RadarScan) => {
  if (!summary) return problem ?? (status === "cancelled" ? "Cancelled" : "Under way")
  const pages = plural(summary.pageCount, "page")
  return isFirst ? `Made the baseline of ${pages}` : `${count(changes)} of ${pages} changed, ${count(newChanges)} newly`
}

const omissionsOf = ({ unreached, leftOut, blocked }: ScanSummary) =>
  [
    { count: unreached.length, what: "Known pages that were not reached", examples: unreached },
    ...leftOut.map((it) => ({ ...it, what: `URLs that ${leftOutReasons[it.reason]}` })),
    { count: blocked.length, what: "Requests that pages made and the scan held back", examples: blocked }
  ].filter((it) => it.count > 0)

export const Scans = ({ version }: { version: unknown }) => {
  const { projectId, path } = useProject()
  const { can } = useWorkspace()
  const write = useWrite()
  const [scanId] = useParam("scan")
  const pages = usePages(api.radar.scans, { projectId, limit: 20 }, { version })
  const shown = pages.items?.find(({ id, summary }) => (scanId ? id === scanId : summary))
  return (
    <>
      {shown?.summary && (
        <Section
          title="What the scan left out"
          lead={
            <>
              The scan of <Time at={shown.createdAt} /> opened {plural(shown.summary.visitCount, "URL")}. A change in
              these would go unseen.
            </>
          }
        >
          <Table
            label="Left out"
            items={omissionsOf(shown.summary)}
            keyOf={(it) => it.what}
            empty={<p>Nothing: it read every page that it found.</p>}
            columns={[
              { header: "Count", cell: (it) => count(it.count) },
              {
                header: "What",
                kind: "main",
                cell: (it) => (
                  <>
                    {it.what} <pre className="muted">{it.examples.slice(0, 50).join("  ")}</pre>
                  </>
                )
              }
            ]}
          />
        </Section>
      )}
      <Section
        title="Scans"
        actions={
          can("admin") && (
            <ConfirmButton
              question="Forget the baseline?"
              consequence="All changes and their reviews go too. The next scan starts anew."
              confirm="Forget it"
              onConfirm={() => write(api.radar.reset, { projectId })}
            >
              Forget the baseline
            </ConfirmButton>
          )
        }
      >
        <PagedTable
          label="Scans"
          pages={pages}
          keyOf={byId}
          hrefOf={({ id }) => `${path}/radar?tab=scans&scan=${id}`}
          columns={[
            { header: "Status", cell: (it) => <StatusIcon status={it.status} /> },
            { header: "Outcome", kind: "main", cell: outcomeOf },
            { header: "Environment", kind: "detail", cell: (it) => it.environment + (it.role ? ` as ${it.role}` : "") },
            { header: "Started by", kind: "detail", cell: (it) => it.startedBy },
            { header: "When", cell: (it) => <Time at={it.createdAt} /> }
          ]}
        />
      </Section>
    </>
  )
}
