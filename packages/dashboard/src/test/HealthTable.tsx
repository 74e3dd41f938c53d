import "./test.css"
import type { Mark, TestHealth } from "@vera/sdk/api"
import type { ReactNode } from "react"
import type { Pages } from "../data/useRead.ts"
import { useProject } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { percent } from "../ui/format.ts"
import { Status } from "../ui/Status.tsx"
import { PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { testHref } from "./testHref.ts"

/** The latest is on the right. */
export const Marks = ({ recent }: { recent: ReadonlyArray<Mark> }) => {
  const label = `${recent.filter((it) => it === "passed").length} of the last ${recent.length} runs passed`
  return (
    <span className="marks" role="img" aria-label={label} title={label}>
      {[...recent.entries()].map(([at, mark]) => (
        <i key={at} data-mark={mark} />
      ))}
    </span>
  )
}

/** A brief one leads a red test to its failure, and not to its history. */
export const HealthTable = (props: {
  label: string
  pages: Pages<TestHealth>
  empty: ReactNode
  isBrief?: boolean
}) => {
  const { path } = useProject()
  const { isBrief, ...table } = props
  return (
    <PagedTable
      {...table}
      keyOf={({ testKey, environment }) => `${environment} ${testKey}`}
      hrefOf={(it) =>
        isBrief && it.lastStatus !== "passed" ? `${path}/runs/${it.lastRunId}` : testHref(path, it.testKey)
      }
      columns={[
        !isBrief && { header: "Status", cell: ({ lastStatus }) => <Status status={lastStatus} /> },
        {
          header: "Test",
          kind: "main",
          cell: ({ name, file, environment, isQuarantined }) => (
            <>
              {name} {isQuarantined && <Badge tone="warn">Quarantined</Badge>}
              <small>{[environment, file].filter(Boolean).join(" · ")}</small>
            </>
          )
        },
        {
          header: "Recent runs",
          kind: "detail",
          cell: ({ recent }) => <Marks recent={recent.slice(0, isBrief ? 12 : 25)} />
        },
        !isBrief && { header: "Flaky", kind: "detail", cell: ({ flakeRate }) => flakeRate > 0 && percent(flakeRate) },
        { header: "Last run", cell: ({ lastRunAt }) => <Time at={lastRunAt} /> }
      ]}
    />
  )
}
