import { type AppChange, api, type Disposition, type ProjectRadar } from "@vera/sdk/api"
import { CircleCheck, CircleDashed } from "lucide-react"
import { useState } from "react"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { nextAfter, Queue } from "../review/Queue.tsx"
import { useKeys } from "../review/useKeys.ts"
import { setParams, useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { plural } from "../ui/format.ts"
import { Loaded } from "../ui/Loaded.tsx"
import { byId } from "../ui/Table.tsx"
import { toast } from "../ui/toast.tsx"
import { Change, KindBadge } from "./Change.tsx"

const verdicts = [
  { disposition: "expected", key: "e", label: "Expected" },
  { disposition: "suspect", key: "s", label: "Suspect" },
  { disposition: "unreviewed", key: "u", label: "Reopen" }
] as const

const Nothing = ({ disposition, radar }: { disposition: Disposition; radar: ProjectRadar }) => (
  <Empty
    icon={radar.lastScan?.status === "passed" ? CircleCheck : CircleDashed}
    title={
      disposition !== "unreviewed"
        ? `No ${disposition} changes`
        : radar.lastScan?.status === "passed"
          ? "Nothing to review"
          : "No changes are known"
    }
  >
    {disposition === "suspect"
      ? "Mark a change as suspect to keep it here until the app is mended."
      : disposition === "expected"
        ? "A change that you mark as expected joins the baseline, and is listed here."
        : radar.lastScan?.isFirst
          ? `The first scan made a baseline of ${plural(radar.baselinePages, "page")}. Scan again after a deploy, or set a schedule.`
          : "The pages that the next scan finds changed will be here."}
  </Empty>
)

export const Changes = ({ disposition, radar }: { disposition: Disposition; radar: ProjectRadar }) => {
  const { projectId, path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const [changeId] = useParam("change")
  const pages = usePages(
    api.radar.changes,
    { projectId, disposition: [disposition], limit: 25 },
    { version: radar.lastScan?.finishedAt }
  )
  const [ticked, setTicked] = useState<ReadonlyArray<string>>([])
  // A change leaves the list as the key is pressed, so that the next press is for the next change.
  const [leaving, setLeaving] = useState<ReadonlyArray<string>>([])
  const items = (pages.items ?? []).filter(({ id }) => !leaving.includes(id))
  const isUnlisted = changeId !== undefined && pages.items?.every(({ id }) => id !== changeId)
  const linked = usePeek(api.radar.change, isUnlisted ? { changeId } : false)
  const current = isUnlisted ? linked.data : (items.find(({ id }) => id === changeId) ?? items[0])
  const chosen = items.filter(({ id }) => ticked.includes(id))

  const review = async (changes: ReadonlyArray<AppChange>, next: Disposition) => {
    const changeIds = changes.map(byId)
    const from = changes[0]?.disposition
    if (!current || !from || from === next) return
    setLeaving((before) => [...before, ...changeIds])
    setTicked([])
    setParams({ change: nextAfter(items, current, changeIds)?.id })
    await write(api.radar.reviewAll, { projectId, changeIds, disposition: next }).finally(() =>
      setLeaving((before) => before.filter((id) => !changeIds.includes(id)))
    )
    toast(`${plural(changeIds.length, "change")} ${next === "unreviewed" ? "reopened" : `marked as ${next}`}`, {
      label: "Undo",
      run: () => write(api.radar.reviewAll, { projectId, changeIds, disposition: from })
    })
  }
  const toggle = (id: string) => setTicked((all) => (all.includes(id) ? all.filter((it) => it !== id) : [...all, id]))
  const toggleAll = () => setTicked(chosen.length === items.length ? [] : items.map(byId))
  const alike = items.filter(({ cause }) => cause === current?.cause)
  const forMembers = (run: (change: AppChange) => unknown) => mayWrite && current && (() => run(current))
  useKeys({
    ...Object.fromEntries(
      verdicts.map((it) => [
        it.key,
        forMembers((change) => review(chosen.length > 0 ? chosen : [change], it.disposition))
      ])
    ),
    x: forMembers(({ id }) => toggle(id)),
    "shift+x": forMembers(toggleAll),
    escape: chosen.length > 0 && (() => setTicked([]))
  })
  const buttons = (changes: ReadonlyArray<AppChange>, isBulk: boolean) =>
    verdicts.map(
      (it) =>
        it.disposition !== changes[0]?.disposition && (
          <Button
            key={it.key}
            aria-keyshortcuts={it.key}
            aria-label={isBulk ? `${it.label}: ${changes.length} selected` : it.label}
            onClick={() => review(changes, it.disposition)}
          >
            {it.label} {!isBulk && chosen.length === 0 && <kbd aria-hidden>{it.key.toUpperCase()}</kbd>}
          </Button>
        )
    )

  if (!current)
    return (
      <Loaded<unknown> query={isUnlisted ? linked : { data: pages.items, error: pages.error }}>
        {() => <Nothing disposition={disposition} radar={radar} />}
      </Loaded>
    )
  return (
    <Queue
      label="Changes"
      items={items}
      pages={pages}
      current={current}
      hrefOf={({ id }) => `${path}/radar?${disposition === "unreviewed" ? "" : `tab=${disposition}&`}change=${id}`}
      keys={mayWrite ? { X: "select", "⇧X": "all", E: "expected", S: "suspect", U: "reopen" } : {}}
      tools={
        mayWrite &&
        items.length > 0 && (
          <div className="row queue-tools">
            <input
              type="checkbox"
              aria-label="Select all"
              checked={chosen.length === items.length}
              onChange={toggleAll}
            />
            <small className="grow">{chosen.length > 0 ? chosen.length : "Select all"}</small>
            {chosen.length > 0 && buttons(chosen, true)}
          </div>
        )
      }
      lead={
        mayWrite
          ? ({ id, pattern }) => (
              <input
                type="checkbox"
                aria-label={`Select ${pattern}`}
                checked={ticked.includes(id)}
                onChange={() => toggle(id)}
              />
            )
          : undefined
      }
      row={(it) => (
        <>
          <span className="row">
            <strong className="truncate grow">{it.pattern}</strong> <KindBadge kind={it.kind} />
          </span>
          <small className="truncate">{it.summary}</small>
          {it.testCount > 0 && <small className="tone-warn">{plural(it.testCount, "test")} at risk</small>}
        </>
      )}
    >
      <Change
        change={current}
        actions={
          mayWrite && (
            <div className="row">
              {alike.length > 1 && (
                <Button look="quiet" onClick={() => setTicked(alike.map(byId))}>
                  Select {alike.length} alike
                </Button>
              )}
              {buttons([current], false)}
            </div>
          )
        }
      />
    </Queue>
  )
}
