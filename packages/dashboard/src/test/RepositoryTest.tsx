import { api } from "@vera/sdk/api"
import { useRead } from "../data/useRead.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject } from "../shell/place.ts"
import { Page } from "../ui/Page.tsx"
import { History } from "./History.tsx"
import { QuarantineButton, QuarantineNotice } from "./Quarantine.tsx"

/** The server knows a repository's test only by its runs. */
export default function RepositoryTest() {
  const { projectId, path } = useProject()
  const [testKey = "?"] = useParam("key")
  const [latest] = useRead(api.runs.list, { projectId, testKey, limit: 1 }).items
  return (
    <Page
      key={testKey}
      title={latest?.name ?? testKey}
      parent={{ label: "Tests", href: `${path}/tests?view=health` }}
      lead={
        latest?.file && (
          <>
            It is edited in the repository, in <code>{latest.file}</code>
          </>
        )
      }
      actions={<QuarantineButton testKey={testKey} />}
    >
      <QuarantineNotice testKey={testKey} />
      <History testKey={testKey} />
    </Page>
  )
}
