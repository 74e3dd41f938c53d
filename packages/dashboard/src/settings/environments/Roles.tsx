import { Session, StepTest } from "@vera/core/steps"
import { api, invalidInput, type ProjectEnvironment } from "@vera/sdk/api"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Plus } from "lucide-react"
import { usePages } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useWorkspace } from "../../shell/place.ts"
import { Copyable } from "../../ui/Copyable.tsx"
import { DialogButton, FormDialog } from "../../ui/Dialog.tsx"
import { Field, TextField } from "../../ui/Field.tsx"
import { type FormValues, fieldError } from "../../ui/Form.tsx"
import { Section } from "../../ui/Page.tsx"
import { RemoveButton } from "../../ui/RemoveButton.tsx"
import { byId, PagedTable } from "../../ui/Table.tsx"
import { Time } from "../../ui/Time.tsx"

const example = `- action: goto
  url: /login
- action: fill
  target: { label: Password }
  value: "{{secret.PASSWORD}}"
- action: click
  target: { role: button, name: Sign in }`

/** Steps that log in, with or without a test around them, or a storage state that Playwright saved. */
const readRole = async (form: FormValues) => {
  const name = form.text("name")
  const { parse } = await import("yaml")
  const given = Either.getOrNull(Either.try(() => parse(form.raw("login"), { logLevel: "error" })))
  if (typeof given !== "object" || given === null) throw fieldError("login", "must be steps, as YAML or JSON")
  if ("cookies" in given) {
    // A parser's message would quote the cookies.
    const invalid = () => fieldError("login", "is not a storage state that Playwright saved")
    return { name, session: Either.getOrThrowWith(Schema.decodeUnknownEither(Session)(given), invalid) }
  }
  const login = { name: `Log in as ${name}`, ...(Array.isArray(given) ? { steps: given } : given) }
  const decode = Schema.decodeUnknownEither(Schema.Struct({ login: StepTest }), { onExcessProperty: "error" })
  return { name, ...Either.getOrThrowWith(decode({ login }), invalidInput) }
}

export const Roles = ({ environment: { id: environmentId } }: { environment: ProjectEnvironment }) => {
  const mayWrite = useWorkspace().can("member")
  const write = useWrite()
  const dialog = (close: () => void) => (
    <FormDialog
      title="New role"
      lead="It replaces a role of the same name."
      submit="Save role"
      isWide
      onClose={close}
      onSubmit={async (form) => write(api.roles.put, { environmentId, ...(await readRole(form)) })}
    >
      <Field name="name" label="Name" placeholder="member" autoFocus />
      <TextField
        name="login"
        label="Steps that log in"
        className="mono"
        rows={8}
        spellCheck={false}
        placeholder={example}
        hint="YAML or JSON. Or paste a storage state that Playwright saved, which cannot renew itself"
      />
      <p className="muted">For a captcha or a hardware key, log in by hand on your machine:</p>
      <Copyable text="npx vera-agent role capture member && npx vera-agent role push member" />
    </FormDialog>
  )
  return (
    <Section
      title="Roles"
      lead="Somebody who is logged in to the app. Tests and scans run as a role, and never see its session."
      actions={
        mayWrite && (
          <DialogButton icon={Plus} dialog={dialog}>
            New role
          </DialogButton>
        )
      }
    >
      <PagedTable
        label="Roles"
        pages={usePages(api.roles.list, { environmentId })}
        keyOf={byId}
        empty={<p className="muted">None yet, so tests run signed out.</p>}
        columns={[
          { header: "Name", kind: "main", cell: (it) => it.name },
          { header: "When it expires", cell: (it) => (it.canLogIn ? "Logs in again" : "Needs a new capture") },
          { header: "Captured", kind: "detail", cell: (it) => <Time at={it.capturedAt} /> },
          mayWrite && {
            header: "Actions",
            kind: "actions",
            cell: ({ name }) => (
              <RemoveButton
                name={name}
                consequence="Tests that run as this role can no longer run here."
                onConfirm={() => write(api.roles.remove, { environmentId, name })}
              />
            )
          }
        ]}
      />
    </Section>
  )
}
