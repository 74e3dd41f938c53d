import { api, type RepairQueue } from "@vera/sdk/api"
import { Link } from "wouter"
import { usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { plural } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"

export const AutoRepairButton = ({ isOn }: { isOn: boolean }) => {
  const { projectId } = useProject()
  const write = useWrite()
  const toggle = () => write(api.repairs.setAuto, { projectId, isOn: !isOn })
  const dialog = (close: () => void) => (
    <FormDialog
      title="Turn on auto-repair?"
      lead="Proven repairs are then applied without review, and each can be undone. Flagged ones still wait for a person."
      submit="Turn on"
      onSubmit={toggle}
      onClose={close}
    />
  )
  return isOn ? (
    <Button onClick={toggle}>Turn off auto-repair</Button>
  ) : (
    <DialogButton dialog={dialog}>Turn on auto-repair</DialogButton>
  )
}

export const Notices = ({ queue: { notice, approved } }: { queue: RepairQueue }) => {
  const { path, can } = useWorkspace()
  const hasNoKey = usePeek(api.ai.get, {}).data?.settings === null
  return (
    <>
      {notice && <Notice>{notice}</Notice>}
      {approved > 0 && (
        <Notice tone="warn">
          Run <code>npx vera-agent fix</code> in the repository to apply {plural(approved, "approved repair")}.
        </Notice>
      )}
      {hasNoKey && (
        <Notice tone="neutral">
          Repairs need no AI. With {can("admin") ? <Link href={`${path}/settings/ai`}>an AI key</Link> : "an AI key"}, a
          model also picks among elements that look equally likely, which Vera refuses today.
        </Notice>
      )}
    </>
  )
}
