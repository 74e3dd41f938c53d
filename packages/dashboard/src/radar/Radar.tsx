import { api, type ProjectRadar } from "@vera/sdk/api"
import { RadarIcon, Settings2 } from "lucide-react"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button, LinkButton } from "../ui/Button.tsx"
import { DialogButton } from "../ui/Dialog.tsx"
import { Empty } from "../ui/Empty.tsx"
import { count, plural } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"
import { Page } from "../ui/Page.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { Time } from "../ui/Time.tsx"
import { Changes } from "./Changes.tsx"
import { RadarDialog } from "./RadarDialog.tsx"
import { Scans } from "./Scans.tsx"
import { Suggestions } from "./Suggestions.tsx"

const isScanning = ({ lastScan }: ProjectRadar) => lastScan?.status === "queued" || lastScan?.status === "running"

const Lead = ({ radar: { lastScan, baselinePages, nextAt } }: { radar: ProjectRadar }) => (
  <>
    {lastScan?.finishedAt && (
      <>
        Last scan <Time at={lastScan.finishedAt} /> ·{" "}
      </>
    )}
    {plural(baselinePages, "page")} in the baseline · {nextAt ? "next scan " : "no schedule"}
    <Time at={nextAt} never="" />
  </>
)

export default function Radar() {
  const { projectId, path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const [tab = "unreviewed"] = useParam("tab", ["suspect", "expected", "suggestions", "scans"])
  const radar = useRead(api.radar.get, { projectId }, { everyMs: (it) => (isScanning(it) ? 700 : 30_000) })
  const { lastScan, changes } = radar
  const unreached = lastScan?.summary?.unreached.length ?? 0
  const tabOf = (name: typeof tab, label: string, size = 0) => ({
    label,
    href: `${path}/radar${name === "unreviewed" ? "" : `?tab=${name}`}`,
    isCurrent: name === tab,
    badge: size > 0 && <Badge tone={name === "suspect" ? "bad" : "info"}>{count(size)}</Badge>
  })
  const runId = lastScan?.runId
  return (
    <Page
      title="Radar"
      lead={<Lead radar={radar} />}
      actions={
        mayWrite && (
          <>
            <DialogButton icon={Settings2} dialog={(close) => <RadarDialog radar={radar} onClose={close} />}>
              Schedule
            </DialogButton>
            <Button
              look="primary"
              icon={RadarIcon}
              isBusy={isScanning(radar)}
              onClick={() => write(api.radar.scan, { projectId })}
            >
              Scan now
            </Button>
          </>
        )
      }
    >
      {isScanning(radar) && (
        <Notice action={mayWrite && runId && <Button onClick={() => write(api.runs.cancel, { runId })}>Cancel</Button>}>
          {lastScan?.status === "queued" ? "Waiting for a worker or an agent to scan" : "Scanning"}{" "}
          {lastScan?.environment}…
        </Notice>
      )}
      {lastScan?.status === "failed" && (
        <Notice tone="bad">The last scan failed, so changes may be missing. {lastScan.problem}</Notice>
      )}
      {unreached > 0 && tab !== "scans" && (
        <Notice tone="warn" action={<LinkButton href={`${path}/radar?tab=scans`}>See which</LinkButton>}>
          The last scan did not reach {plural(unreached, "known page")}, and says nothing of them.
        </Notice>
      )}
      {lastScan ? (
        <>
          <Tabs
            label="Radar"
            tabs={[
              tabOf("unreviewed", "To review", changes.unreviewed),
              tabOf("suspect", "Suspect", changes.suspect),
              tabOf("expected", "Expected"),
              tabOf("suggestions", "Suggested tests"),
              tabOf("scans", "Scans")
            ]}
          />
          {tab === "scans" ? (
            <Scans version={lastScan.finishedAt} />
          ) : tab === "suggestions" ? (
            <Suggestions version={lastScan.finishedAt} />
          ) : (
            <Changes key={tab} disposition={tab} radar={radar} />
          )}
        </>
      ) : (
        <Empty
          icon={RadarIcon}
          title="No scan yet"
          action={<LinkButton href={`${path}/settings/environments`}>Environments</LinkButton>}
        >
          The radar opens your app's pages, clicks nothing, and shows what changed in their structure. Give the project
          an environment, then scan once to make the baseline.
        </Empty>
      )}
    </Page>
  )
}
