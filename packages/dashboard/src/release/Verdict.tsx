import { partsOfTestId } from "@vera/core"
import { api, type OutputOf } from "@vera/sdk/api"
import { CircleCheck, CircleHelp, CircleMinus, CircleX } from "lucide-react"
import { useState } from "react"
import { Link } from "wouter"
import { usePeek, useRead } from "../data/useRead.ts"
import { useProject } from "../shell/place.ts"
import { testHref } from "../test/testHref.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button } from "../ui/Button.tsx"
import { capital, count } from "../ui/format.ts"
import { Loaded } from "../ui/Loaded.tsx"
import { Section } from "../ui/Page.tsx"
import { Status } from "../ui/Status.tsx"
import { byId, Table } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import "./release.css"

type Criterion = OutputOf<typeof api.releases.get>["criteria"][number]

const titles = { suite: "Tests", impact: "Coverage of the changes", issues: "Critical issues", flakes: "Flakes" }
const looks = {
  met: ["good", CircleCheck, "Met"],
  missed: ["bad", CircleX, "Missed"],
  unknown: ["warn", CircleHelp, "No evidence"],
  absent: ["neutral", CircleMinus, "Does not apply"]
} as const

/** A test that the server owns is listed by its name and its id. */
const savedTest = /^(?!steps:|playwright:)(.*) \(([\da-f-]{36})\)$/

const Item = ({ of, item }: { of: Criterion["name"]; item: string }) => {
  const { path } = useProject()
  if (of === "impact") return <code>{item}</code>
  if (of === "issues") return <Link href={`${path}/issues?severity=critical`}>{item}</Link>
  const [, name = partsOfTestId(item).join(" › "), key = item] = savedTest.exec(item) ?? []
  return <Link href={testHref(path, key)}>{name}</Link>
}

const CriterionCard = ({ criterion: { name, status, detail, items } }: { criterion: Criterion }) => {
  const [tone, Icon, word] = looks[status]
  const [most, setMost] = useState(8)
  return (
    <div className="card">
      <Section
        title={titles[name]}
        lead={capital(detail)}
        actions={
          <Badge tone={tone}>
            <Icon /> {word}
          </Badge>
        }
      >
        {items.length > 0 && (
          <ul className="criterion-items">
            {items.slice(0, most).map((item) => (
              <li key={item} className="truncate">
                <Item of={name} item={item} />
              </li>
            ))}
          </ul>
        )}
        {items.length > most && (
          <Button className="show-more" onClick={() => setMost(most + 50)}>
            Show more of {count(items.length)}
          </Button>
        )}
      </Section>
    </div>
  )
}

export const Verdict = ({ commit }: { commit: string }) => {
  const { projectId, path } = useProject()
  const runs = usePeek(api.suiteRuns.list, { projectId, commit, limit: 20 })
  const { ship, base, environment, criteria, exitCode, exitReason } = useRead(api.releases.get, { projectId, commit })
  const [tone, Icon] = looks[ship ? "met" : exitCode === 2 ? "unknown" : "missed"]
  return (
    <>
      <div className={`notice verdict tone-${tone}`}>
        <Icon />
        <div className="grow">
          <h2>{ship ? "Ship" : "Do not ship"}</h2>
          <p>{capital(exitReason.replace(/^[^:]+: /, ""))}</p>
          <small>
            <code>{commit.slice(0, 7)}</code>
            {base && ` since ${base.ref}`}
            {environment && ` in ${environment}`} · release-check exits {exitCode}
          </small>
        </div>
      </div>
      <div className="criteria">
        {criteria.map((it) => (
          <CriterionCard key={it.name} criterion={it} />
        ))}
      </div>
      <Section title="Suite runs of this commit">
        <Loaded query={runs}>
          {({ items }) => (
            <Table
              label="Suite runs of this commit"
              items={items}
              keyOf={byId}
              hrefOf={({ id }) => `${path}/suite-runs/${id}`}
              empty={<p className="muted">The server has none. Run npx vera-agent test on a clean checkout of it.</p>}
              columns={[
                {
                  header: "Run",
                  kind: "main",
                  cell: (it) => (
                    <>
                      {it.name} <small>{it.reason}</small>
                    </>
                  )
                },
                { header: "Environment", kind: "detail", cell: (it) => it.environment },
                { header: "Status", cell: (it) => <Status status={it.status} /> },
                { header: "When", kind: "detail", cell: (it) => <Time at={it.createdAt} /> }
              ]}
            />
          )}
        </Loaded>
      </Section>
    </>
  )
}
