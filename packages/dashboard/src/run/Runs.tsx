import { api, RunSource, RunStatus } from "@vera/sdk/api"
import { Play } from "lucide-react"
import { usePages } from "../data/useRead.ts"
import { useEnvironments } from "../project/useEnvironments.ts"
import { useAddress, useParam } from "../shell/Navigation.tsx"
import { useProject } from "../shell/place.ts"
import { LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { SearchFilter, SelectFilter } from "../ui/filters.tsx"
import { capital } from "../ui/format.ts"
import { Page } from "../ui/Page.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { RunTable, whileAnyRuns } from "./RunTable.tsx"
import { StatusFilter } from "./StatusFilter.tsx"
import { SuiteRunTable } from "./SuiteRunTable.tsx"

const sourceLabels: Partial<Record<RunSource, string>> = {
  saved: "Saved tests",
  repository: "Sent by a repository",
  scenario: "Unsaved steps",
  upload: "Run elsewhere"
}

const NoRuns = () => (
  <Empty
    icon={Play}
    title="No runs yet"
    action={
      <LinkButton look="primary" href={`${useProject().path}/connect`}>
        Connect a repository
      </LinkButton>
    }
  >
    Once a repository is connected, each <code>vera-agent test</code> shows here. So does each run of a saved test.
  </Empty>
)

const TestRuns = () => {
  const { projectId } = useProject()
  const filters = {
    status: useParam("status", RunStatus.literals)[0],
    source: useParam("source", RunSource.literals)[0],
    environment: useParam("environment")[0],
    branch: useParam("branch")[0]
  }
  const environments = useEnvironments().map(({ name }) => name)
  const pages = usePages(api.runs.list, { projectId, ...filters }, { everyMs: whileAnyRuns })
  return (
    <>
      <div className="row">
        <SearchFilter label="Branch" param="branch" />
        <StatusFilter />
        <SelectFilter
          label="Source"
          param="source"
          any="Any source"
          options={RunSource.literals.map((it) => [it, sourceLabels[it] ?? capital(it)])}
        />
        {environments.length > 1 && (
          <SelectFilter label="Environment" param="environment" any="Any environment" options={environments} />
        )}
      </div>
      <RunTable
        pages={pages}
        empty={
          Object.values(filters).some(Boolean) ? <Empty title="No run matches">Try fewer filters.</Empty> : <NoRuns />
        }
      />
    </>
  )
}

const SuiteRuns = () => {
  const input = { projectId: useProject().id, subject: useParam("subject")[0] }
  return <SuiteRunTable pages={usePages(api.suiteRuns.list, input, { everyMs: whileAnyRuns })} empty={<NoRuns />} />
}

export default function Runs() {
  const { path } = useProject()
  const isOfSuites = useAddress().pathname.includes("/suite-runs")
  return (
    <Page title="Runs">
      <Tabs
        label="Kinds of run"
        tabs={[
          { label: "Test runs", href: `${path}/runs`, isCurrent: !isOfSuites },
          { label: "Suite runs", href: `${path}/suite-runs`, isCurrent: isOfSuites }
        ]}
      />
      {isOfSuites ? <SuiteRuns /> : <TestRuns />}
    </Page>
  )
}
