import { api } from "@vera/sdk/api"
import { navigate } from "wouter/use-browser-location"
import { useWrite } from "../data/useWrite.ts"
import { Form } from "../ui/Form.tsx"
import { Doorway, linkSecret, NewPassword } from "./Doorway.tsx"

export default function PasswordReset() {
  const write = useWrite()
  return (
    <Doorway title="Choose a new password" lead="It signs you out everywhere else.">
      <Form
        submit="Set password"
        onSubmit={async (form) => {
          await write(api.account.resetPassword, { link: linkSecret(), password: form.raw("password") })
          navigate("/", { replace: true })
        }}
      >
        <NewPassword />
      </Form>
    </Doorway>
  )
}
