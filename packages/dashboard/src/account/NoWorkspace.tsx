import { api } from "@vera/sdk/api"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { Button } from "../ui/Button.tsx"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Doorway } from "./Doorway.tsx"
import { signOut, useAccount } from "./SignedIn.tsx"

export default function NoWorkspace() {
  const { user } = useAccount()
  const write = useWrite()
  const plans = useRead(api.workspaces.plans, {}).items
  return (
    <Doorway title="You are in no workspace" lead={`Ask an admin of your team to invite ${user.email}.`}>
      {(user.isPlatformAdmin || plans.some(({ isSelfServe }) => isSelfServe)) && (
        <Form submit="Create workspace" onSubmit={(form) => write(api.workspaces.create, { name: form.text("name") })}>
          <Field name="name" label="Or name a new workspace" />
        </Form>
      )}
      <Button onClick={signOut}>Sign out</Button>
    </Doorway>
  )
}
