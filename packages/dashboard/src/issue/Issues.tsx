import { api } from "@vera/sdk/api"
import { CircleDot, Plus } from "lucide-react"
import { usePages } from "../data/useRead.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { DialogButton } from "../ui/Dialog.tsx"
import { Empty } from "../ui/Empty.tsx"
import { SearchFilter, SelectFilter } from "../ui/filters.tsx"
import { plural } from "../ui/format.ts"
import { Page } from "../ui/Page.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { IssueDialog } from "./IssueDialog.tsx"
import { IssueBadge, optionsOf, severities, statuses } from "./issueLooks.tsx"

export default function Issues() {
  const { projectId, path } = useProject()
  const [[search], [severity], [shown]] = [
    useParam("q"),
    useParam("severity", severities),
    useParam("status", ["all", ...statuses])
  ]
  const status = shown === "all" ? undefined : shown ? [shown] : (["open", "in_progress"] as const)
  return (
    <Page
      title="Issues"
      actions={
        useWorkspace().can("member") && (
          <DialogButton look="primary" icon={Plus} dialog={(close) => <IssueDialog onClose={close} />}>
            File an issue
          </DialogButton>
        )
      }
    >
      <div className="row">
        <SearchFilter label="Search issues" />
        <SelectFilter label="Status" param="status" any="Unresolved" options={optionsOf(["all", ...statuses])} />
        <SelectFilter label="Severity" param="severity" any="Any severity" options={optionsOf(severities)} />
      </div>
      <PagedTable
        label="Issues"
        pages={usePages(api.issues.list, { projectId, search, severity, status })}
        keyOf={byId}
        hrefOf={({ id }) => `${path}/issues/${id}`}
        empty={
          <Empty icon={CircleDot} title={search || severity || shown ? "No issue matches" : "No unresolved issues"}>
            File one here or from a failed run. With a regression test linked, the bug cannot come back unseen.
          </Empty>
        }
        columns={[
          { header: "No.", kind: "detail", cell: (it) => `#${it.number}` },
          { header: "Title", kind: "main", cell: (it) => it.title },
          {
            header: "Tests",
            kind: "detail",
            cell: (it) => (it.tests.length > 0 ? plural(it.tests.length, "test") : "None")
          },
          { header: "Severity", cell: (it) => <IssueBadge of={it.severity} /> },
          { header: "Status", cell: (it) => <IssueBadge of={it.status} /> },
          { header: "Updated", kind: "detail", cell: (it) => <Time at={it.updatedAt} /> }
        ]}
      />
    </Page>
  )
}
