import type { RunDetail } from "@vera/sdk/api"
import { CircleDot } from "lucide-react"
import { IssueDialog } from "../issue/IssueDialog.tsx"
import { DialogButton } from "../ui/Dialog.tsx"

export const FileIssue = ({ run }: { run: RunDetail }) => {
  const draft = {
    runId: run.id,
    title: `${run.name.slice(0, 280)}${run.status === "failed" ? " fails" : ""}`,
    description: run.result?.message?.slice(0, 10_000) ?? ""
  }
  return (
    <DialogButton icon={CircleDot} dialog={(close) => <IssueDialog draft={draft} onClose={close} />}>
      File an issue
    </DialogButton>
  )
}
