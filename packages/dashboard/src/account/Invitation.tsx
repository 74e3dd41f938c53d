import { api } from "@vera/sdk/api"
import { useState } from "react"
import { navigate } from "wouter/use-browser-location"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Doorway, linkSecret, NewPassword } from "./Doorway.tsx"
import { useVisitor } from "./SignedIn.tsx"
import { SignInForm } from "./SignIn.tsx"

export default function Invitation() {
  const [link] = useState(linkSecret)
  const write = useWrite()
  const visitor = useVisitor()
  const { email, role, workspaceName, hasAccount } = useRead(api.account.readInvitation, { link })
  const lead = `${email} is invited with the role ${role}.`
  if (hasAccount && visitor?.user.email !== email)
    return (
      <Doorway title={`Join ${workspaceName}`} lead={`${lead} Sign in as them first.`}>
        <SignInForm email={email} />
      </Doorway>
    )
  return (
    <Doorway title={`Join ${workspaceName}`} lead={lead}>
      <Form
        submit="Join"
        onSubmit={async (form) => {
          const person = hasAccount ? {} : { name: form.text("name"), password: form.raw("password") }
          const { workspaces } = await write(api.account.acceptInvitation, { link, ...person })
          const joined = workspaces.find(({ name }) => name === workspaceName)
          navigate(joined ? `/w/${joined.id}` : "/", { replace: true })
        }}
      >
        {!hasAccount && <Field name="name" label="Your name" autoComplete="name" autoFocus />}
        {!hasAccount && <NewPassword />}
      </Form>
    </Doorway>
  )
}
