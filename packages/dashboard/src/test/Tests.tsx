import { api } from "@vera/sdk/api"
import { FlaskConical, Plus } from "lucide-react"
import { Link } from "wouter"
import { usePages, usePeek, useRead } from "../data/useRead.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { SearchFilter, SelectFilter } from "../ui/filters.tsx"
import { Page } from "../ui/Page.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { Time } from "../ui/Time.tsx"
import { HealthTable } from "./HealthTable.tsx"
import { QuarantineTable } from "./Quarantine.tsx"
import { Tags } from "./Tags.tsx"

const noMatch = <Empty title="No test matches">Try other words, or fewer filters.</Empty>

const Saved = () => {
  const { projectId, path } = useProject()
  const [[search], [tag]] = [useParam("q"), useParam("tag")]
  const pages = usePages(api.tests.list, { projectId, search, tag: tag ? [tag] : undefined })
  const tags = usePeek(api.tests.tags, { projectId }).data?.items ?? []
  return (
    <>
      <div className="row">
        <SearchFilter label="Search tests" />
        {tags.length > 0 && (
          <SelectFilter
            label="Tag"
            param="tag"
            any="Any tag"
            options={tags.map((it) => [it.tag, `${it.tag} (${it.tests})`])}
          />
        )}
      </div>
      <PagedTable
        label="Saved tests"
        pages={pages}
        keyOf={byId}
        hrefOf={({ id }) => `${path}/tests/${id}`}
        columns={[
          { header: "Test", kind: "main", cell: ({ name }) => name },
          { header: "Tags", kind: "detail", cell: ({ tags }) => <Tags tags={tags} most={4} /> },
          { header: "Version", kind: "detail", cell: ({ revision }) => revision },
          { header: "Changed", cell: ({ updatedAt }) => <Time at={updatedAt} /> }
        ]}
        empty={
          search || tag ? (
            noMatch
          ) : (
            <Empty icon={FlaskConical} title="No saved tests yet">
              <Link href={`${path}/tests/new`}>Write one here</Link>, step by step. Tests that live in a repository show
              under Health once they have run.
            </Empty>
          )
        }
      />
    </>
  )
}

const Health = () => {
  const { projectId, path, defaultBranch } = useProject()
  const [[search], [only]] = [useParam("q"), useParam("only", ["failing", "flaky"])]
  return (
    <>
      <div className="row">
        <SearchFilter label="Search tests" />
        <SelectFilter
          label="Health"
          param="only"
          any="Any health"
          options={[
            ["failing", "Red"],
            ["flaky", "Flaky"]
          ]}
        />
      </div>
      <HealthTable
        label="Health of tests"
        pages={usePages(api.history.health, { projectId, search, only })}
        empty={
          search || only ? (
            noMatch
          ) : (
            <Empty icon={FlaskConical} title={`No test has run on ${defaultBranch} yet`}>
              <Link href={`${path}/connect`}>Connect a repository</Link> and run its suite with nothing uncommitted, or
              run a saved test.
            </Empty>
          )
        }
      />
    </>
  )
}

const views = [
  ["saved", "Saved"],
  ["health", "Health"],
  ["quarantine", "Quarantine"]
] as const

export default function Tests() {
  const [{ projectId, path }, { can }] = [useProject(), useWorkspace()]
  const { hasSavedTests, hasRuns } = useRead(api.history.summary, { projectId })
  const [view = hasRuns && !hasSavedTests ? "health" : "saved"] = useParam(
    "view",
    views.map(([name]) => name)
  )
  return (
    <Page
      title="Tests"
      actions={
        can("member") && (
          <LinkButton look="primary" icon={Plus} href={`${path}/tests/new`}>
            New test
          </LinkButton>
        )
      }
    >
      <Tabs
        label="Views of tests"
        tabs={views.map(([name, label]) => ({ label, href: `${path}/tests?view=${name}`, isCurrent: view === name }))}
      />
      {view === "saved" ? <Saved /> : view === "health" ? <Health /> : <QuarantineTable />}
    </Page>
  )
}
