import type { RunSummary } from "@vera/sdk/api"
import type { ReactNode } from "react"
import type { Pages } from "../data/useRead.ts"
import { useProject } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { duration } from "../ui/format.ts"
import { Status } from "../ui/Status.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { Build } from "./Build.tsx"

/** How often a list of runs is read again. */
export const whileAnyRuns = (runs: ReadonlyArray<{ readonly finishedAt: string | null }>) =>
  runs.some(({ finishedAt }) => !finishedAt) ? 1000 : 10_000

/** `isOfOneBuild` leaves out what the runs of one suite run share. */
export const RunTable = (props: {
  pages: Pages<RunSummary>
  empty: ReactNode
  isOfOneBuild?: boolean
  label?: string
}) => {
  const { path } = useProject()
  const isMixed = !props.isOfOneBuild
  return (
    <PagedTable
      label={props.label ?? "Runs"}
      pages={props.pages}
      empty={props.empty}
      keyOf={byId}
      hrefOf={({ id }) => `${path}/runs/${id}`}
      columns={[
        { header: "Status", cell: ({ status }) => <Status status={status} /> },
        {
          header: "Test",
          kind: "main",
          cell: ({ name, message, file, isQuarantined }) => (
            <>
              {name} {isQuarantined && <Badge tone="warn">Quarantined</Badge>}
              <small>{message ?? file}</small>
            </>
          )
        },
        isMixed && { header: "Environment", kind: "detail", cell: ({ environment }) => environment },
        isMixed && { header: "Build", kind: "detail", cell: (run) => <Build of={run} /> },
        { header: "Took", kind: "detail", cell: ({ durationMs }) => durationMs !== null && duration(durationMs) },
        isMixed && { header: "Started", cell: ({ createdAt }) => <Time at={createdAt} /> }
      ]}
    />
  )
}
