import { api } from "@vera/sdk/api"
import { navigate } from "wouter/use-browser-location"
import { useWrite } from "../data/useWrite.ts"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Doorway, linkSecret, NewPassword } from "./Doorway.tsx"

export default function Setup() {
  const write = useWrite()
  return (
    <Doorway title="Set up this server" lead="You become its owner, and can then invite your team.">
      <Form
        submit="Create account"
        onSubmit={async (form) => {
          await write(api.account.setUp, {
            link: linkSecret(),
            name: form.text("name"),
            email: form.text("email"),
            password: form.raw("password"),
            workspaceName: form.optional("workspaceName")
          })
          navigate("/", { replace: true })
        }}
      >
        <Field name="name" label="Your name" autoComplete="name" autoFocus />
        <Field name="email" label="Email" type="email" autoComplete="username" />
        <NewPassword />
        <Field name="workspaceName" label="Workspace" hint="Your team or company. You can rename it later" />
      </Form>
    </Doorway>
  )
}
