import type { RepairStatus, SavedRepair } from "@vera/sdk/api"
import type { ReactNode } from "react"
import { Link } from "wouter"
import { useProject } from "../shell/place.ts"
import { testHref } from "../test/testHref.ts"
import { Badge, type Tone } from "../ui/Badge.tsx"
import { Facts } from "../ui/Facts.tsx"
import { capital } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"
import { Table } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { Retarget } from "./Retarget.tsx"

const statuses: Record<RepairStatus, [Tone, string]> = {
  proving: ["info", "Vera is looking for the element, and running the test to prove what it finds."],
  staged: ["good", "The test failed as it stands, and passed with this change."],
  approved: ["good", "It waits for vera-agent fix to write it to the repository."],
  applied: ["good", "The test has the new target."],
  rejected: ["neutral", "This change will not be proposed again."],
  undone: ["neutral", "The test has its old target, and this change will not be proposed again."],
  void: ["neutral", "The test was edited after the proof."],
  refused: ["neutral", "Vera found no repair that is safe."]
}

export const RepairBadge = ({ repair: { status, needsPerson } }: { repair: SavedRepair }) =>
  status === "staged" ? (
    <Badge tone={needsPerson ? "warn" : "good"}>{needsPerson ? "Flagged" : "Proven"}</Badge>
  ) : (
    <Badge tone={statuses[status][0]}>{capital(status)}</Badge>
  )

export const Repair = ({ repair, actions }: { repair: SavedRepair; actions: ReactNode }) => {
  const { path } = useProject()
  const runLink = (runId: string | null) => runId && <Link href={`${path}/runs/${runId}`}>Open the run</Link>
  return (
    <article aria-label={`Repair of ${repair.name}`}>
      <div className="section-head">
        <div className="grow">
          <h2>
            {repair.name} <RepairBadge repair={repair} />
          </h2>
          <p className="muted">{statuses[repair.status][1]}</p>
        </div>
        <div className="row">{actions}</div>
      </div>
      {repair.refusal && <Notice tone="warn">{repair.refusal.message}</Notice>}
      {repair.changes.map((change) => (
        <Retarget key={`${change.path}`} change={change} repair={repair} />
      ))}
      <Facts
        facts={{
          Test: <Link href={testHref(path, repair.testKey)}>{repair.file ?? `Version ${repair.revision}`}</Link>,
          Proof: runLink(repair.proofRunId),
          "Last pass": runLink(repair.passedRunId),
          Failure: runLink(repair.failedRunId),
          Environment: repair.environment,
          Found: <Time at={repair.createdAt} />
        }}
      />
      <Table
        label="Decisions"
        items={repair.audit}
        keyOf={(it) => `${it.status} ${it.atMs}`}
        columns={[
          { header: "Decision", kind: "main", cell: (it) => capital(it.status) },
          { header: "By", cell: (it) => it.by },
          { header: "When", cell: (it) => <Time at={new Date(it.atMs).toISOString()} /> }
        ]}
      />
    </article>
  )
}
