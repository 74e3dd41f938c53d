import "./test.css"
import { api } from "@vera/sdk/api"
import { Pencil } from "lucide-react"
import { useParams } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { stringify } from "yaml"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { StartButton } from "../run/StartButton.tsx"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { LinkButton } from "../ui/Button.tsx"
import { Copyable } from "../ui/Copyable.tsx"
import { Page } from "../ui/Page.tsx"
import { RemoveButton } from "../ui/RemoveButton.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { History } from "./History.tsx"
import { QuarantineButton, QuarantineNotice } from "./Quarantine.tsx"
import { Tags } from "./Tags.tsx"
import { Versions } from "./Versions.tsx"

const views = [
  ["history", "History"],
  ["steps", "Steps"],
  ["versions", "Versions"]
] as const

export default function TestPage() {
  const { testId = "" } = useParams()
  const [{ path }, { can }, write] = [useProject(), useWorkspace(), useWrite()]
  const test = useRead(api.tests.get, { testId })
  const [view = "history"] = useParam(
    "view",
    views.map(([name]) => name)
  )
  const here = `${path}/tests/${testId}`
  return (
    <Page
      key={testId}
      title={test.name}
      parent={{ label: "Tests", href: `${path}/tests` }}
      badges={<Tags tags={test.tags} />}
      lead={test.definition.description}
      actions={
        can("member") && (
          <>
            <RemoveButton
              name="this test"
              consequence="Its versions go with it. Its runs stay."
              onConfirm={() => write(api.tests.remove, { testId }).then(() => navigate(`${path}/tests?view=saved`))}
            />
            <QuarantineButton testKey={testId} />
            <LinkButton icon={Pencil} href={`${here}/edit`}>
              Edit
            </LinkButton>
            <StartButton
              look="primary"
              name={test.name}
              start={(environment) => write(api.runs.start, { testId, environment })}
            />
          </>
        )
      }
    >
      <QuarantineNotice testKey={testId} />
      <Tabs
        label="Views of the test"
        tabs={views.map(([name, label]) => ({ label, href: `${here}?view=${name}`, isCurrent: view === name }))}
      />
      {view === "history" && <History testKey={testId} />}
      {view === "steps" && <Copyable label="steps" text={stringify(test.definition)} />}
      {view === "versions" && <Versions test={test} />}
    </Page>
  )
}
