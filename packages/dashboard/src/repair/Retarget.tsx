import type { Fingerprint } from "@vera/core"
import type { StepChange } from "@vera/core/repair"
import { api, type RunDetail, type SavedRepair, urlOf } from "@vera/sdk/api"
import { useConnection } from "../data/call.ts"
import { usePeek } from "../data/useRead.ts"
import { type Mark, MarkedShot, type Shot } from "../review/MarkedShot.tsx"
import { percent } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"
import { Table } from "../ui/Table.tsx"

const traits = [
  ["Role", "role"],
  ["Name", "accessibleName"],
  ["Test id", "testId"],
  ["Tag", "tag"],
  ["Id", "id"],
  ["Leads to", "href"]
] as const

/** The page as the changed step found it: where that step failed, or else just after the step before. */
const useShot = (runId: string | null, { path }: StepChange): Shot | undefined => {
  const connection = useConnection()
  const run: RunDetail | undefined = usePeek(api.runs.get, runId ? { runId } : false).data
  const attempt = (run?.result?.attempts.length ?? 0) - 1
  const { steps = [], artifacts = [] } = run?.result?.attempts[attempt] ?? {}
  const at = steps.findLastIndex((step) => step.path.every((part, index) => part === path[index]))
  const last = steps[at]?.status === "failed" ? at : at - 1
  const picture = artifacts.findLast(({ view, step = Number.NaN }) => view && step <= last)
  return runId && picture?.view
    ? { src: urlOf(connection, api.runs.artifact, { runId, attempt, name: picture.name }), view: picture.view }
    : undefined
}

const marksOf = ({ box }: Fingerprint, tone: Mark["tone"], label: string) => (box ? [{ box, tone, label }] : [])

/** One target in place of another. */
export const Retarget = ({ change, repair }: { change: StepChange; repair: SavedRepair }) => {
  const { was, now, flags } = change
  const [before, after] = [useShot(repair.passedRunId, change), useShot(repair.proofRunId, change)]
  const rows = [
    { trait: "Target", old: change.before, next: change.after },
    ...traits.map(([trait, key]) => ({ trait, old: was[key], next: now[key] }))
  ].filter(({ old, next }) => old || next)
  const cell = (text: string | undefined, isSame: boolean, tone: string) => (
    <pre className={isSame ? "muted" : tone}>{text ?? "none"}</pre>
  )
  return (
    <div className="stack">
      {flags.map(({ message }) => (
        <Notice key={message} tone="warn">
          <strong>This may be the bug itself.</strong> {message}
        </Notice>
      ))}
      <div className="shots">
        {before ? (
          <MarkedShot
            caption="Old target, when it last passed"
            shot={before}
            marks={marksOf(was, "bad", "Old")}
            absent=""
          />
        ) : (
          <MarkedShot
            caption="Where the old target was, on today's page"
            shot={after}
            marks={marksOf(was, "bad", "Old")}
            absent="The last passing run kept no picture"
          />
        )}
        <MarkedShot
          caption={`New target, on ${change.url}`}
          shot={after}
          marks={marksOf(now, "good", "New")}
          absent="The proof kept no picture of this step"
        />
      </div>
      <Table
        label="The old and the new target"
        items={rows}
        keyOf={(it) => it.trait}
        columns={[
          { header: "Trait", cell: (it) => it.trait },
          { header: "Old", cell: (it) => cell(it.old, it.old === it.next, "tone-bad") },
          {
            header: `New, a ${percent(change.confidence)} match`,
            cell: (it) => cell(it.next, it.old === it.next, "tone-good")
          }
        ]}
      />
    </div>
  )
}
