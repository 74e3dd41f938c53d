import { api, RunStatus, type SuiteRun, urlOf } from "@vera/sdk/api"
import { Ban, Download, RotateCw } from "lucide-react"
import { useParams } from "wouter"
import { useConnection } from "../data/call.ts"
import { usePages, useRead } from "../data/useRead.ts"
import { useWrite, type Write } from "../data/useWrite.ts"
import { openPage, useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Button, LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Facts } from "../ui/Facts.tsx"
import { count, duration } from "../ui/format.ts"
import { Page, Section } from "../ui/Page.tsx"
import { Status } from "../ui/Status.tsx"
import { Time } from "../ui/Time.tsx"
import { Build } from "./Build.tsx"
import { RunTable, whileAnyRuns } from "./RunTable.tsx"
import { StatusFilter } from "./StatusFilter.tsx"
import { Tally } from "./Tally.tsx"

/** A selection or an upload has nothing saved that could run again. */
const rerunOf = (write: Write, { kind, subjectId, environment }: SuiteRun) => {
  if (!subjectId) return undefined
  if (kind === "suite") return () => write(api.suites.run, { suiteId: subjectId, environment })
  if (kind === "chain") return () => write(api.chains.run, { chainId: subjectId, environment })
  return () => write(api.actorScenarios.run, { actorScenarioId: subjectId, environment })
}

/** What ended so comes first, however far down the list it is. */
const Gravest = ({ run, status, title }: { run: SuiteRun; status: RunStatus; title: string }) => {
  const everyMs = () => !run.finishedAt && 1000
  const pages = usePages(
    api.suiteRuns.runs,
    { suiteRunId: run.id, status, limit: 10 },
    { everyMs, version: run.finishedAt }
  )
  return (
    <Section title={title}>
      <RunTable label={title} pages={pages} empty={null} isOfOneBuild />
    </Section>
  )
}

export default function SuiteRunPage() {
  const { suiteRunId = "" } = useParams()
  const [{ path }, { can }, write, connection] = [useProject(), useWorkspace(), useWrite(), useConnection()]
  const run = useRead(api.suiteRuns.get, { suiteRunId }, { everyMs: ({ finishedAt }) => !finishedAt && 700 })
  const [status] = useParam("status", RunStatus.literals)
  const pages = usePages(api.suiteRuns.runs, { suiteRunId, status }, { everyMs: whileAnyRuns, version: run.finishedAt })
  const { counts, finishedAt } = run
  const rerun = rerunOf(write, run)
  const isLong = counts.total > 10
  return (
    <Page
      title={run.name}
      parent={{ label: "Suite runs", href: `${path}/suite-runs` }}
      badges={<Status status={run.status} />}
      lead={<span role="status">{run.reason}</span>}
      actions={
        <>
          {can("member") && !finishedAt && (
            <Button icon={Ban} onClick={() => write(api.suiteRuns.cancel, { suiteRunId })}>
              Cancel
            </Button>
          )}
          {can("member") && finishedAt && rerun && (
            <Button icon={RotateCw} onClick={() => rerun().then(openPage)}>
              Run again
            </Button>
          )}
          <LinkButton
            icon={Download}
            download="junit.xml"
            href={urlOf(connection, api.suiteRuns.junit, { suiteRunId })}
          >
            JUnit
          </LinkButton>
        </>
      }
    >
      <Tally counts={counts} />
      <Facts
        facts={{
          Tests: count(counts.total),
          Environment: run.environment,
          Build: (run.branch || run.commit) && <Build of={run} />,
          Started: <Time at={run.createdAt} />,
          By: run.startedBy,
          Took: finishedAt && run.kind !== "upload" && duration(Date.parse(finishedAt) - Date.parse(run.createdAt))
        }}
      />
      {isLong && counts.failed + counts.quarantined > 0 && <Gravest run={run} status="failed" title="Failed" />}
      {isLong && counts.error > 0 && <Gravest run={run} status="error" title="Could not run" />}
      <Section title="All tests" actions={<StatusFilter />}>
        <RunTable
          label="All tests"
          pages={pages}
          isOfOneBuild
          empty={<Empty title={status ? "No test ended so" : "It holds no test"} />}
        />
      </Section>
    </Page>
  )
}
