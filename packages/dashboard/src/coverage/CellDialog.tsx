import { api, type CoverageKind } from "@vera/sdk/api"
import { usePages, useRead } from "../data/useRead.ts"
import { useProject, useWorkspace } from "../shell/place.ts"
import { testHref } from "../test/testHref.ts"
import { Badge } from "../ui/Badge.tsx"
import { Dialog } from "../ui/Dialog.tsx"
import { count } from "../ui/format.ts"
import { PagedTable, Table } from "../ui/Table.tsx"
import { CoverageBadge, kinds } from "./coverageLooks.tsx"
import { JourneyActions, RuleActions } from "./editors.tsx"

interface Props {
  readonly kind: CoverageKind
  readonly cellKey: string
  readonly onClose: () => void
}

export const CellDialog = ({ kind, cellKey: key, onClose }: Props) => {
  const { projectId, path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const tests = usePages(api.coverage.cell, { projectId, kind, key, limit: 20 })
  const { cell, parts } = useRead(api.coverage.cell, { projectId, kind, key, limit: 1 })
  if (!cell) return <Dialog title="It is no longer on the map" onClose={onClose} />
  return (
    <Dialog title={cell.name} isWide onClose={onClose}>
      <div className="row">
        <CoverageBadge status={cell.status} /> <span className="grow muted">{cell.detail}</span>
        {mayWrite && kind === "journeys" && <JourneyActions journeyId={key} name={cell.name} onGone={onClose} />}
        {mayWrite && kind === "rules" && <RuleActions ruleKey={key} onGone={onClose} />}
      </div>
      <div>
        <Table
          label={kinds[kind].parts}
          items={[...parts.entries()]}
          keyOf={([at]) => `${at}`}
          columns={[
            { header: kinds[kind].parts, kind: "main", cell: ([, it]) => <code>{it.name}</code> },
            kind === "files" && { header: "Line", cell: ([, it]) => it.line },
            { header: "Tests", cell: ([, it]) => (it.tests > 0 ? count(it.tests) : <Badge tone="bad">No test</Badge>) }
          ]}
        />
      </div>
      <div className="stack">
        <PagedTable
          label="Tests that cover it"
          pages={tests}
          keyOf={(it) => it.testKey}
          hrefOf={(it) => testHref(path, it.testKey)}
          empty={
            <p className="muted">
              {kind === "rules"
                ? `No test claims it. Tag one @rule:${key}, or list it under rules.`
                : "No test covers it."}
            </p>
          }
          columns={[
            {
              header: "Tests that cover it",
              kind: "main",
              cell: (it) => (
                <>
                  {it.name} <small>{it.file}</small>
                </>
              )
            }
          ]}
        />
      </div>
    </Dialog>
  )
}
