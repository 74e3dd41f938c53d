import { api } from "@vera/sdk/api"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Doorway } from "./Doorway.tsx"

export const SignInForm = ({ email }: { email?: string }) => {
  const write = useWrite()
  return (
    <Form
      submit="Sign in"
      onSubmit={(form) => write(api.account.signIn, { email: form.text("email"), password: form.raw("password") })}
    >
      <Field name="email" label="Email" type="email" autoComplete="username" defaultValue={email} autoFocus />
      <Field name="password" label="Password" type="password" autoComplete="current-password" />
    </Form>
  )
}

export default function SignIn() {
  const { needsSetup } = useRead(api.account.needsSetup, {})
  if (needsSetup)
    return (
      <Doorway
        title="This server has no owner yet"
        lead="Open the link that vera-server printed when it started. It prints a new one each time it starts."
      />
    )
  return (
    <Doorway title="Sign in to Vera">
      <SignInForm />
      <small>Forgot your password? This server's admin can make you a link that resets it.</small>
    </Doorway>
  )
}
