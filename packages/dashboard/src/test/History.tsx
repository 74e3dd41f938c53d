import { api } from "@vera/sdk/api"
import { Play } from "lucide-react"
import { usePages, usePeek } from "../data/useRead.ts"
import { RunTable, whileAnyRuns } from "../run/RunTable.tsx"
import { useProject } from "../shell/place.ts"
import { Empty } from "../ui/Empty.tsx"
import { percent } from "../ui/format.ts"
import { Status } from "../ui/Status.tsx"
import { Marks } from "./HealthTable.tsx"

export const History = ({ testKey }: { testKey: string }) => {
  const { projectId, defaultBranch } = useProject()
  const pages = usePages(api.runs.list, { projectId, testKey }, { everyMs: whileAnyRuns })
  const health = usePeek(api.history.health, { projectId, testKey }, { everyMs: 10_000 }).data?.items ?? []
  return (
    <>
      {health.length > 0 && (
        <div className="columns">
          {health.map(({ environment, lastStatus, recent, flakeRate }) => (
            <div key={environment} className="card stack">
              <div className="row">
                <strong className="grow">{[environment, defaultBranch].filter(Boolean).join(" on ")}</strong>
                {flakeRate > 0 && <small>{percent(flakeRate)} flaky</small>}
                <Status status={lastStatus} />
              </div>
              <Marks recent={recent} />
            </div>
          ))}
        </div>
      )}
      <RunTable
        pages={pages}
        empty={
          <Empty icon={Play} title="It has not run yet">
            Run it to see its steps beside their screenshots.
          </Empty>
        }
      />
    </>
  )
}
