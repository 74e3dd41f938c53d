import "./project.css"
import { api, type OutputOf } from "@vera/sdk/api"
import { CircleCheck, Plug } from "lucide-react"
import { Link } from "wouter"
import { usePages, usePeek, useRead } from "../data/useRead.ts"
import { whileAnyRuns } from "../run/RunTable.tsx"
import { SuiteRunTable } from "../run/SuiteRunTable.tsx"
import { useProject } from "../shell/place.ts"
import { HealthTable } from "../test/HealthTable.tsx"
import { LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { count, plural } from "../ui/format.ts"
import { Page, Section } from "../ui/Page.tsx"
import { Stat } from "../ui/Stat.tsx"
import { ConnectSteps } from "./Connect.tsx"
import { Trends } from "./Trends.tsx"

const everyMs = 10_000

const Figure = (props: {
  label: string
  value: number | undefined
  tone: "bad" | "warn" | "info"
  href: string
  note: string
}) => (
  <Stat
    label={props.label}
    href={props.href}
    value={props.value === undefined ? "–" : count(props.value)}
    tone={props.value ? props.tone : undefined}
  >
    <small>{props.note}</small>
  </Stat>
)

const Unwell = ({ only, title, none }: { only: "failing" | "flaky"; title: string; none: string }) => {
  const { projectId, path } = useProject()
  const pages = usePages(api.history.health, { projectId, only, limit: 5 }, { everyMs })
  return (
    <Section
      title={title}
      actions={pages.hasMore && <Link href={`${path}/tests?view=health&only=${only}`}>See all</Link>}
    >
      <HealthTable
        label={title}
        pages={{ ...pages, hasMore: false }}
        isBrief
        empty={<Empty icon={CircleCheck} title={none} />}
      />
    </Section>
  )
}

const Overview = ({ tests, failing, flaky, atRisk }: OutputOf<typeof api.history.summary>) => {
  const { projectId, path, defaultBranch } = useProject()
  const repairs = usePeek(api.repairs.queue, { projectId }, { everyMs }).data
  const latest = usePages(api.suiteRuns.list, { projectId, limit: 5 }, { everyMs: whileAnyRuns })
  return (
    <>
      <div className="cards">
        <Figure
          label="Red"
          tone="bad"
          value={tests > 0 ? failing : undefined}
          href={`${path}/tests?view=health&only=failing`}
          note={`of ${plural(tests, "test")} on ${defaultBranch}`}
        />
        <Figure
          label="Flaky"
          tone="warn"
          value={tests > 0 ? flaky : undefined}
          href={`${path}/tests?view=health&only=flaky`}
          note="in their last 50 runs"
        />
        <Figure label="At risk" tone="warn" value={atRisk} href={`${path}/radar`} note="from changes to the app" />
        <Figure
          label="Awaiting review"
          tone="info"
          value={repairs?.staged}
          href={`${path}/repairs`}
          note="repairs with a passing proof"
        />
      </div>
      <Trends />
      {tests > 0 ? (
        <div className="columns">
          <Unwell only="failing" title="Red tests" none={`Nothing is red on ${defaultBranch}`} />
          <Unwell only="flaky" title="Flaky tests" none="Nothing has been flaky" />
        </div>
      ) : (
        <Empty title={`No test has run on ${defaultBranch} lately`}>
          Run the suite there, with nothing uncommitted, to see what is red or flaky.
        </Empty>
      )}
      <Section title="Latest suite runs" actions={latest.hasMore && <Link href={`${path}/suite-runs`}>See all</Link>}>
        <SuiteRunTable
          pages={{ ...latest, hasMore: false }}
          empty={
            <Empty title="No suite has run yet">
              Run <code>vera-agent test</code> in the repository, or{" "}
              <Link href={`${path}/suites`}>put saved tests in a suite</Link>.
            </Empty>
          }
        />
      </Section>
    </>
  )
}

export default function Home() {
  const { projectId, name, description, path } = useProject()
  const summary = useRead(api.history.summary, { projectId }, { everyMs: (it) => (it.hasRuns ? everyMs : 2000) })
  if (!summary.hasRuns)
    return (
      <Page title={name} lead="Three steps to its first run, which shows here as soon as it ends." isNarrow>
        <ConnectSteps />
      </Page>
    )
  return (
    <Page
      title={name}
      lead={description}
      actions={
        <LinkButton icon={Plug} href={`${path}/connect`}>
          Connect a repository
        </LinkButton>
      }
    >
      <Overview {...summary} />
    </Page>
  )
}
