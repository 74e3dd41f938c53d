import { api, type RepairStatus, type SavedRepair } from "@vera/sdk/api"
import { Wrench } from "lucide-react"
import { useState } from "react"
import { useParams } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { usePages, usePeek, useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { nextAfter, Queue } from "../review/Queue.tsx"
import { useKeys } from "../review/useKeys.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Loaded } from "../ui/Loaded.tsx"
import { Page } from "../ui/Page.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { toast } from "../ui/toast.tsx"
import { AutoRepairButton, Notices } from "./Notices.tsx"
import { Repair, RepairBadge } from "./Repair.tsx"

const tabs = {
  open: { label: "To review", status: ["proving", "staged"], none: "No repairs to review" },
  decided: {
    label: "Decided",
    status: ["approved", "applied", "rejected", "undone", "void"],
    none: "None was decided"
  },
  refused: { label: "Refused", status: ["refused"], none: "None was refused" }
} as const

const decisions = [
  { action: "approve", key: "a", label: "Approve", done: "Approved", from: ["staged"] },
  { action: "reject", key: "r", label: "Reject", done: "Rejected", from: ["staged"] },
  { action: "undo", key: "u", label: "Undo", done: "Undid", from: ["approved", "applied"] }
] as const

const isAmong = (statuses: ReadonlyArray<RepairStatus>, { status }: SavedRepair) => statuses.includes(status)

export default function Repairs() {
  const { projectId, path } = useProject()
  const { can } = useWorkspace()
  const write = useWrite()
  const { repairId } = useParams()
  const [tab = "open"] = useParam("tab", ["decided", "refused"])
  const queue = useRead(api.repairs.queue, { projectId }, { everyMs: ({ proving }) => (proving > 0 ? 700 : 15_000) })
  const version = [queue.proving, queue.staged]
  const pages = usePages(api.repairs.list, { projectId, status: tabs[tab].status, limit: 25 }, { version })
  // The list of the tab before stays until this one's is here.
  const items = (pages.items ?? []).filter((it) => isAmong(tabs[tab].status, it))
  const isUnlisted = repairId !== undefined && pages.items && items.every(({ id }) => id !== repairId)
  const linked = usePeek(api.repairs.get, isUnlisted ? { repairId } : false, {
    everyMs: (it) => it.status === "proving" && 700
  })
  const current = isUnlisted ? linked.data : (items.find(({ id }) => id === repairId) ?? items[0])
  const hrefOf = (it?: SavedRepair) => `${path}/repairs${it ? `/${it.id}` : ""}${tab === "open" ? "" : `?tab=${tab}`}`

  const [isDeciding, setDeciding] = useState(false)
  const possible = can("member") && current ? decisions.filter(({ from }) => isAmong(from, current)) : []
  const decide = async ({ action, done }: (typeof decisions)[number]) => {
    if (!current || isDeciding) return
    const input = { repairId: current.id }
    // The address pins the repair, so a refusal is read beside it, and no other takes its place meanwhile.
    navigate(hrefOf(current), { replace: true })
    setDeciding(true)
    await write(api.repairs[action], input).finally(() => setDeciding(false))
    if (action !== "undo" && !isUnlisted) navigate(hrefOf(nextAfter(items, current)), { replace: true })
    const undo = { label: "Undo", run: () => write(api.repairs.undo, input) }
    toast(`${done} the repair of ${current.name}`, action === "approve" ? undo : undefined)
  }
  useKeys(Object.fromEntries(decisions.map((it) => [it.key, possible.includes(it) && (() => decide(it))])))

  return (
    <Page
      title="Repairs"
      lead="When an element moves, Vera finds it again, proves that the test then passes, and asks you."
      actions={can("admin") && <AutoRepairButton isOn={queue.isAutoRepairOn} />}
    >
      <Notices queue={queue} />
      <Tabs
        label="Repairs"
        tabs={Object.entries(tabs).map(([name, { label }]) => ({
          label,
          href: `${path}/repairs${name === "open" ? "" : `?tab=${name}`}`,
          isCurrent: name === tab,
          badge: name === "open" && queue.staged > 0 && <Badge tone="info">{queue.staged}</Badge>
        }))}
      />
      {current ? (
        <Queue
          label="Repairs"
          items={items}
          pages={pages}
          current={current}
          hrefOf={hrefOf}
          keys={can("member") ? { A: "approve", R: "reject", U: "undo" } : {}}
          row={(it) => (
            <>
              <span className="row">
                <strong className="truncate grow">{it.name}</strong> <RepairBadge repair={it} />
              </span>
              <small className="truncate">{it.refusal?.message ?? it.changes[0]?.after ?? it.environment}</small>
            </>
          )}
        >
          <Repair
            repair={current}
            actions={possible.map((it) => (
              <Button
                key={it.key}
                look={it.action === "approve" ? "primary" : "plain"}
                aria-keyshortcuts={it.key}
                isBusy={isDeciding}
                onClick={() => decide(it)}
              >
                {it.label} <kbd aria-hidden>{it.key.toUpperCase()}</kbd>
              </Button>
            ))}
          />
        </Queue>
      ) : (
        <Loaded<unknown> query={isUnlisted ? linked : { data: pages.items, error: pages.error }}>
          {() => (
            <Empty
              icon={Wrench}
              title={tab === "open" && queue.isAutoRepairOn ? "Auto-repair tends this project" : tabs[tab].none}
            >
              Vera looks for a repair when a scan finds that an element which a test uses has changed. For a
              repository's tests, run <code>npx vera-agent fix</code>.
            </Empty>
          )}
        </Loaded>
      )}
    </Page>
  )
}
