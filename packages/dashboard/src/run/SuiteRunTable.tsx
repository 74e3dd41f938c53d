import type { SuiteRun } from "@vera/sdk/api"
import type { ReactNode } from "react"
import type { Pages } from "../data/useRead.ts"
import { useProject } from "../shell/place.ts"
import { Status } from "../ui/Status.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { Build } from "./Build.tsx"
import { Tally } from "./Tally.tsx"

export const SuiteRunTable = ({ pages, empty }: { pages: Pages<SuiteRun>; empty: ReactNode }) => {
  const { path } = useProject()
  return (
    <PagedTable
      label="Suite runs"
      pages={pages}
      empty={empty}
      keyOf={byId}
      hrefOf={({ id }) => `${path}/suite-runs/${id}`}
      columns={[
        { header: "Status", cell: ({ status }) => <Status status={status} /> },
        {
          header: "Name",
          kind: "main",
          cell: ({ name, reason }) => (
            <>
              {name}
              <small>{reason}</small>
            </>
          )
        },
        { header: "Tests", kind: "detail", cell: ({ counts }) => <Tally counts={counts} /> },
        { header: "Environment", kind: "detail", cell: ({ environment }) => environment },
        { header: "Build", kind: "detail", cell: (run) => <Build of={run} /> },
        { header: "Started", cell: ({ createdAt }) => <Time at={createdAt} /> }
      ]}
    />
  )
}
