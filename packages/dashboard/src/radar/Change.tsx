import { type AppChange, api, urlOf } from "@vera/sdk/api"
import type { ReactNode } from "react"
import { useConnection } from "../data/call.ts"
import { MarkedShot } from "../review/MarkedShot.tsx"
import { useProject } from "../shell/place.ts"
import { testHref } from "../test/testHref.ts"
import { Badge } from "../ui/Badge.tsx"
import { Facts } from "../ui/Facts.tsx"
import { capital, count } from "../ui/format.ts"
import { Section } from "../ui/Page.tsx"
import { Table } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { Suggestion } from "./Suggestions.tsx"

const tones = { added: "good", removed: "bad", broken: "bad", changed: "warn", moved: "info" } as const

export const KindBadge = ({ kind }: { kind: keyof typeof tones }) => <Badge tone={tones[kind]}>{capital(kind)}</Badge>

const Side = ({ change, side }: { change: AppChange; side: "before" | "after" }) => {
  const src = urlOf(useConnection(), api.radar.screenshot, { changeId: change.id, side })
  const picture = change[side]
  const whyNone =
    side === "before"
      ? change.kind === "added" && "The page is new"
      : /removed|broken/.test(change.kind) && change.summary
  return (
    <MarkedShot
      caption={capital(side)}
      shot={picture ? { src, view: { x: 0, y: 0, width: picture.width } } : undefined}
      absent={whyNone || "No picture was kept"}
      marks={change.elements.flatMap((it, at) => {
        const box = it[side]?.box
        return box && box.width > 0 ? { box, tone: tones[it.kind], label: `${at + 1}` } : []
      })}
    />
  )
}

export const Change = ({ change, actions }: { change: AppChange; actions: ReactNode }) => {
  const { path } = useProject()
  const { testsAtRisk, testCount, rulesAtRisk, elements } = change
  return (
    <article aria-label={`Change of ${change.pattern}`}>
      <div className="section-head">
        <div className="grow">
          <h2 aria-live="polite">
            {change.pattern} <KindBadge kind={change.kind} />
          </h2>
          <p className="muted">{change.summary}</p>
        </div>
        {actions}
      </div>
      <div className="shots">
        <Side change={change} side="before" />
        <Side change={change} side="after" />
      </div>
      <Table
        label="Changed elements"
        items={[...elements.entries()]}
        keyOf={([at]) => `${at}`}
        columns={[
          { header: "Mark", cell: ([at]) => at + 1 },
          { header: "Element", kind: "main", cell: ([, it]) => it.summary },
          { header: "Change", cell: ([, it]) => <KindBadge kind={it.kind} /> }
        ]}
      />
      {change.suggestion && <Suggestion change={change} />}
      <Section
        title="Tests at risk"
        lead={testCount > testsAtRisk.length && `The first ${testsAtRisk.length} of ${count(testCount)}.`}
      >
        <Table
          label="Tests at risk"
          items={testsAtRisk}
          keyOf={(it) => it.test}
          hrefOf={(it) => testHref(path, it.test)}
          empty={<p className="muted">No test is known to use this page, so none would notice if it broke.</p>}
          columns={[
            {
              header: "Test",
              kind: "main",
              cell: (it) => (
                <>
                  {it.name} <small>{it.reason}</small>
                </>
              )
            },
            {
              header: "Risk",
              cell: (it) => (it.through === "element" ? <Badge tone="bad">Uses the element</Badge> : "Visits the page")
            }
          ]}
        />
      </Section>
      <Facts
        facts={{
          "Rules at risk": rulesAtRisk.join(", "),
          Address: change.address,
          Environment: change.environment,
          Role: change.role,
          "First seen": <Time at={change.createdAt} />,
          [`Marked as ${change.disposition}`]: change.reviewedBy && (
            <>
              by {change.reviewedBy}, <Time at={change.reviewedAt} />
            </>
          )
        }}
      />
    </article>
  )
}
