import { api } from "@vera/sdk/api"
import { ChevronDown, Pencil } from "lucide-react"
import { Link, useParams } from "wouter"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { Proposals } from "../proposal/Proposals.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { DialogButton } from "../ui/Dialog.tsx"
import { Facts } from "../ui/Facts.tsx"
import { Menu } from "../ui/Menu.tsx"
import { Page } from "../ui/Page.tsx"
import { Time } from "../ui/Time.tsx"
import { IssueDialog } from "./IssueDialog.tsx"
import { IssueBadge, statuses, wordFor } from "./issueLooks.tsx"
import { LinkedTests } from "./LinkedTests.tsx"
import "./issue.css"

export default function IssuePage() {
  const { issueId = "" } = useParams()
  const { path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const issue = useRead(api.issues.get, { issueId })
  return (
    <Page
      title={`#${issue.number} ${issue.title}`}
      parent={{ label: "Issues", href: `${path}/issues` }}
      actions={
        mayWrite && (
          <>
            <DialogButton icon={Pencil} dialog={(close) => <IssueDialog draft={issue} onClose={close} />}>
              Edit
            </DialogButton>
            <Menu
              trigger={
                <Button>
                  Set status <ChevronDown />
                </Button>
              }
              items={statuses.map((status) => ({
                label: wordFor(status),
                isChosen: status === issue.status,
                run: () => write(api.issues.update, { issueId, status })
              }))}
            />
          </>
        )
      }
    >
      <Facts
        facts={{
          Status: <IssueBadge of={issue.status} />,
          Severity: <IssueBadge of={issue.severity} />,
          "Filed by": issue.reporter,
          Filed: <Time at={issue.createdAt} />,
          "Seen in": issue.runId && <Link href={`${path}/runs/${issue.runId}`}>A run</Link>
        }}
      />
      {issue.description && <p className="card issue-text">{issue.description}</p>}
      <LinkedTests issue={issue} />
      <Proposals issueId={issueId} />
    </Page>
  )
}
