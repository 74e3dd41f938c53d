import { api } from "@vera/sdk/api"
import { useState } from "react"
import { useAccount } from "../account/SignedIn.tsx"
import { useWrite } from "../data/useWrite.ts"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Page, Section } from "../ui/Page.tsx"
import { toast } from "../ui/toast.tsx"

export default function AccountSettings() {
  const { user } = useAccount()
  const write = useWrite()
  // A new form holds no password.
  const [changes, setChanges] = useState(0)
  return (
    <Page title="Account" lead={`Signed in as ${user.email}.`}>
      <Form
        submit="Save name"
        onSubmit={(form) => write(api.account.update, { name: form.text("name") }).then(() => toast("Name saved"))}
      >
        <Field name="name" label="Your name" autoComplete="name" defaultValue={user.name} />
      </Form>
      <Section title="Password" lead="Changing it signs you out everywhere else.">
        <Form
          key={changes}
          submit="Change password"
          onSubmit={async (form) => {
            const input = { currentPassword: form.raw("currentPassword"), password: form.raw("password") }
            await write(api.account.changePassword, input)
            setChanges(changes + 1)
            toast("Password changed")
          }}
        >
          <input hidden readOnly autoComplete="username" value={user.email} />
          <Field name="currentPassword" label="Current password" type="password" autoComplete="current-password" />
          <Field
            name="password"
            label="New password"
            type="password"
            autoComplete="new-password"
            hint="At least 10 characters"
          />
        </Form>
      </Section>
    </Page>
  )
}
