import { type AppChange, api } from "@vera/sdk/api"
import { Lightbulb } from "lucide-react"
import { usePages } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { StepLines } from "../review/StepLines.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { testHref } from "../test/testHref.ts"
import { Button, LinkButton } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Loaded } from "../ui/Loaded.tsx"
import { Section } from "../ui/Page.tsx"
import { ShowMore } from "../ui/Table.tsx"
import { toast } from "../ui/toast.tsx"

export const Suggestion = ({ change: { id: changeId, pattern, suggestion, coveredBy } }: { change: AppChange }) => {
  const { path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const save = () => write(api.radar.cover, { changeId }).then(({ name }) => toast(`Saved ${name}`))
  return (
    <div className="card">
      <Section
        title={`A smoke test for ${pattern}`}
        lead={coveredBy ? "It is saved as a test." : "The page is new, and no test visits it."}
        actions={
          coveredBy ? (
            <LinkButton href={testHref(path, coveredBy)}>Open the test</LinkButton>
          ) : (
            mayWrite && <Button onClick={save}>Save as a test</Button>
          )
        }
      >
        {suggestion && <StepLines test={suggestion} />}
      </Section>
    </div>
  )
}

export const Suggestions = ({ version }: { version: unknown }) => {
  const pages = usePages(api.radar.changes, { projectId: useProject().projectId, kind: "added" }, { version })
  return (
    <Loaded query={{ data: pages.items?.filter((it) => it.suggestion), error: pages.error }}>
      {(changes) => (
        <>
          {changes.map((it) => (
            <Suggestion key={it.id} change={it} />
          ))}
          {changes.length === 0 && !pages.hasMore && (
            <Empty icon={Lightbulb} title="No suggestions">
              When a scan finds a new page that no test visits, it drafts a smoke test here.
            </Empty>
          )}
          <ShowMore pages={pages} />
        </>
      )}
    </Loaded>
  )
}
