import { api, type Issue } from "@vera/sdk/api"
import { Unlink } from "lucide-react"
import { usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject, useWorkspace } from "../shell/place.ts"
import { TestPicker } from "../test/TestPicker.tsx"
import { testHref } from "../test/testHref.ts"
import { Button } from "../ui/Button.tsx"
import { Section } from "../ui/Page.tsx"
import { Status } from "../ui/Status.tsx"
import { Table } from "../ui/Table.tsx"
import { attempt } from "../ui/toast.tsx"

const LastRun = ({ testKey }: { testKey: string }) => {
  const runs = usePeek(
    api.runs.list,
    { projectId: useProject().projectId, testKey, limit: 1 },
    { everyMs: ({ items }) => items[0]?.finishedAt === null && 1000 }
  ).data?.items
  return runs && (runs[0] ? <Status status={runs[0].status} /> : "Never run")
}

export const LinkedTests = ({ issue }: { issue: Issue }) => {
  const { path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  return (
    <Section
      title="Regression tests"
      actions={
        mayWrite && (
          <TestPicker
            label="Link a test"
            projectId={issue.projectId}
            onPick={(testId) => attempt(() => write(api.issues.link, { issueId: issue.id, testId }))}
          />
        )
      }
    >
      <Table
        label="Regression tests"
        items={issue.tests}
        keyOf={(it) => it.testId}
        hrefOf={(it) => testHref(path, it.testId)}
        empty={<p className="muted">None is linked, so this bug could come back unseen.</p>}
        columns={[
          { header: "Test", kind: "main", cell: (it) => it.name },
          { header: "Last run", cell: (it) => <LastRun testKey={it.testId} /> },
          mayWrite && {
            header: "Actions",
            kind: "actions",
            cell: ({ testId, name }) => (
              <Button
                look="quiet"
                icon={Unlink}
                aria-label={`Unlink ${name}`}
                onClick={() => write(api.issues.unlink, { issueId: issue.id, testId })}
              />
            )
          }
        ]}
      />
    </Section>
  )
}
