import { useParams } from "wouter"
import { NotFound } from "../shell/Boundary.tsx"
import { useProject } from "../shell/place.ts"
import { Page } from "../ui/Page.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { ActorScenarios } from "./ActorScenarios.tsx"
import { Chains } from "./Chains.tsx"
import { NewButton } from "./PlanList.tsx"
import { Schedules } from "./Schedules.tsx"
import { Suites } from "./Suites.tsx"

const views = [
  { name: undefined, label: "Suites", noun: "suite", View: Suites },
  { name: "schedules", label: "Schedules", noun: "schedule", View: Schedules },
  { name: "chains", label: "Chains", noun: "chain", View: Chains },
  { name: "actor-scenarios", label: "Actor scenarios", noun: "actor scenario", View: ActorScenarios }
]

export default function Plans() {
  const [{ path }, params] = [useProject(), useParams()]
  const view = views.find(({ name }) => name === params.view)
  if (!view) return <NotFound />
  return (
    <Page title={view.label} actions={<NewButton noun={view.noun} />}>
      <Tabs
        label="Ways to run tests"
        tabs={views.map((it) => ({
          label: it.label,
          href: `${path}/suites${it.name ? `/${it.name}` : ""}`,
          isCurrent: it === view
        }))}
      />
      <view.View />
    </Page>
  )
}
