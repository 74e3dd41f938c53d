import { api, type RunDetail, urlOf } from "@vera/sdk/api"
import { Ban, Download, RotateCw, Save, Wrench } from "lucide-react"
import { Link, useParams } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { useConnection } from "../data/call.ts"
import { useWrite } from "../data/useWrite.ts"
import { openPage } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { testHref } from "../test/testHref.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button } from "../ui/Button.tsx"
import { Facts } from "../ui/Facts.tsx"
import { duration } from "../ui/format.ts"
import { Menu } from "../ui/Menu.tsx"
import { Page } from "../ui/Page.tsx"
import { Status } from "../ui/Status.tsx"
import { Time } from "../ui/Time.tsx"
import { Build } from "./Build.tsx"
import { FileIssue } from "./FileIssue.tsx"
import { RunStory, useRun } from "./RunStory.tsx"
import { TriageCard } from "./TriageCard.tsx"

const Actions = ({ run }: { run: RunDetail }) => {
  const [{ path }, { can }, write, connection] = [useProject(), useWorkspace(), useWrite(), useConnection()]
  const input = { runId: run.id }
  const mayRun = can("member") && run.work?.kind === "steps"
  const promote = async () => navigate(`${path}/tests/${(await write(api.scenarios.promote, input)).id}`)
  return (
    <>
      {can("member") && !run.finishedAt && (
        <Button icon={Ban} onClick={() => write(api.runs.cancel, input)}>
          Cancel
        </Button>
      )}
      {mayRun && run.finishedAt && (
        <Button icon={RotateCw} onClick={() => write(api.runs.again, input).then(openPage)}>
          Run again
        </Button>
      )}
      {can("member") && run.finishedAt && <FileIssue run={run} />}
      <Menu
        items={[
          mayRun && run.source === "scenario" && { label: "Save as a test", icon: Save, run: promote },
          mayRun &&
            run.status === "failed" &&
            run.testKey !== null && {
              label: "Look for a repair",
              icon: Wrench,
              run: () => write(api.repairs.propose, input).then(openPage)
            },
          {
            label: "Download JUnit XML",
            icon: Download,
            run: () => location.assign(urlOf(connection, api.runs.junit, input))
          }
        ]}
      />
    </>
  )
}

export default function RunPage() {
  const { runId = "" } = useParams()
  const { path } = useProject()
  const run = useRun(runId)
  return (
    <Page
      title={run.name}
      parent={
        run.suiteRunId
          ? { label: "Suite run", href: `${path}/suite-runs/${run.suiteRunId}` }
          : { label: "Runs", href: `${path}/runs` }
      }
      badges={
        <>
          <span role="status">
            <Status status={run.status} />
          </span>
          {run.isQuarantined && <Badge tone="warn">Quarantined</Badge>}
        </>
      }
      actions={<Actions run={run} />}
    >
      <Facts
        facts={{
          Test: run.testKey && (
            <Link href={testHref(path, run.testKey)}>
              {run.file ?? (run.revision ? `Version ${run.revision}` : "History")}
            </Link>
          ),
          Environment: run.environment,
          URL: run.baseUrl,
          Role: run.role,
          Build: (run.branch || run.commit) && <Build of={run} />,
          Started: <Time at={run.createdAt} />,
          By: run.startedBy,
          On: run.deliveries.at(-1)?.executor,
          Took: run.durationMs !== null && duration(run.durationMs)
        }}
      />
      <RunStory
        key={run.id}
        run={run}
        triage={(run.status === "failed" || run.status === "flaky") && <TriageCard runId={run.id} />}
      />
    </Page>
  )
}
