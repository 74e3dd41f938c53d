import { api, type QuarantineEntry } from "@vera/sdk/api"
import { ShieldAlert, ShieldCheck } from "lucide-react"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Field, SelectField } from "../ui/Field.tsx"
import { plural } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { testHref } from "./testHref.ts"

const meaning = "A test in quarantine still runs, but its failure is only a warning."

const Release = ({ entry: { projectId, testKey } }: { entry: QuarantineEntry }) => {
  const [write, { can }] = [useWrite(), useWorkspace()]
  return (
    can("member") && (
      <Button onClick={() => write(api.quarantine.remove, { projectId, testKey })}>End quarantine</Button>
    )
  )
}

const useEntry = (testKey: string) =>
  usePeek(api.quarantine.list, { projectId: useProject().id, testKey }).data?.items[0]

export const QuarantineNotice = ({ testKey }: { testKey: string }) => {
  const entry = useEntry(testKey)
  return (
    entry && (
      <Notice tone="warn" action={<Release entry={entry} />}>
        Quarantined by {entry.author}: {entry.reason}. It ends <Time at={entry.expiresAt} />.
      </Notice>
    )
  )
}

export const QuarantineButton = ({ testKey }: { testKey: string }) => {
  const [{ projectId }, write, { can }, entry] = [useProject(), useWrite(), useWorkspace(), useEntry(testKey)]
  if (entry || !can("member")) return null
  return (
    <DialogButton
      icon={ShieldAlert}
      dialog={(close) => (
        <FormDialog
          title="Quarantine this test"
          lead={meaning}
          submit="Quarantine"
          onClose={close}
          onSubmit={(form) => {
            const expiresAt = new Date(Date.now() + Number(form.text("days")) * 86_400_000).toISOString()
            return write(api.quarantine.put, { projectId, testKey, reason: form.text("reason"), expiresAt })
          }}
        >
          <Field name="reason" label="Reason" />
          <SelectField
            name="days"
            label="For"
            defaultValue="14"
            options={[1, 7, 14, 30].map((it) => [`${it}`, plural(it, "day")])}
          />
        </FormDialog>
      )}
    >
      Quarantine
    </DialogButton>
  )
}

export const QuarantineTable = () => {
  const { projectId, path } = useProject()
  return (
    <PagedTable
      label="Tests in quarantine"
      pages={usePages(api.quarantine.list, { projectId })}
      keyOf={byId}
      hrefOf={({ testKey }) => testHref(path, testKey)}
      columns={[
        {
          header: "Test",
          kind: "main",
          cell: ({ name, reason }) => (
            <>
              {name}
              <small>{reason}</small>
            </>
          )
        },
        { header: "By", kind: "detail", cell: ({ author }) => author },
        { header: "Ends", kind: "detail", cell: ({ expiresAt }) => <Time at={expiresAt} /> },
        { header: "Actions", kind: "actions", cell: (entry) => <Release entry={entry} /> }
      ]}
      empty={
        <Empty icon={ShieldCheck} title="Nothing is in quarantine">
          {meaning} To quarantine a flaky test, open its page.
        </Empty>
      }
    />
  )
}
