import { api } from "@vera/sdk/api"
import { Pencil, Plus } from "lucide-react"
import { useState } from "react"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useWorkspace } from "../../shell/place.ts"
import { DialogButton, FormDialog } from "../../ui/Dialog.tsx"
import { CheckField, Field, TextField } from "../../ui/Field.tsx"
import { Section } from "../../ui/Page.tsx"
import { RemoveButton } from "../../ui/RemoveButton.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"

const SecretDialog = (props: { environmentId: string; name?: string; onClose: () => void }) => {
  const { environmentId, name, onClose } = props
  const write = useWrite()
  // A password field drops line breaks, which a key in PEM form needs.
  const [hasLines, setHasLines] = useState(false)
  return (
    <FormDialog
      title={name ? `Replace ${name}` : "New secret"}
      lead="Nobody can read it back. It goes only to whoever runs a test in this environment."
      submit="Save secret"
      onClose={onClose}
      onSubmit={(form) =>
        write(api.secrets.put, { environmentId, name: name ?? form.text("name"), value: form.raw("value") })
      }
    >
      {!name && <Field name="name" label="Name" placeholder="PASSWORD" autoFocus />}
      {hasLines ? (
        <TextField name="value" label="Value" className="mono" spellCheck={false} />
      ) : (
        <Field name="value" label="Value" type="password" autoComplete="new-password" />
      )}
      <CheckField label="It has several lines" checked={hasLines} onChange={() => setHasLines(!hasLines)} />
    </FormDialog>
  )
}

export const Secrets = ({ environmentId }: { environmentId: string }) => {
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const dialogFor = (name?: string) => (close: () => void) => (
    <SecretDialog environmentId={environmentId} name={name} onClose={close} />
  )
  return (
    <Section
      title="Secrets"
      lead="Steps use one as {{secret.NAME}}. It is masked in all logs and evidence."
      actions={
        mayWrite && (
          <DialogButton icon={Plus} dialog={dialogFor()}>
            New secret
          </DialogButton>
        )
      }
    >
      <PagedTable
        label="Secrets"
        pages={usePages(api.secrets.list, { environmentId })}
        keyOf={byId}
        empty={<p className="muted">None yet.</p>}
        columns={[
          { header: "Name", kind: "main", cell: (it) => <code>{it.name}</code> },
          { header: "Set", cell: (it) => <Time at={it.updatedAt} /> },
          mayWrite && {
            header: "Actions",
            kind: "actions",
            cell: ({ name }) => (
              <>
                <DialogButton look="quiet" icon={Pencil} aria-label={`Replace ${name}`} dialog={dialogFor(name)} />
                <RemoveButton
                  name={name}
                  consequence="Tests that use it can no longer run here."
                  onConfirm={() => write(api.secrets.remove, { environmentId, name })}
                />
              </>
            )
          }
        ]}
      />
    </Section>
  )
}
