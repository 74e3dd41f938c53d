import { api, type Plan } from "@vera/sdk/api"
import { call, useConnection } from "../data/call.ts"
import { usePeek, useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useWorkspace } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button } from "../ui/Button.tsx"
import { ConfirmButton } from "../ui/Dialog.tsx"
import { Facts } from "../ui/Facts.tsx"
import { Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Loaded } from "../ui/Loaded.tsx"
import { Page, Section } from "../ui/Page.tsx"
import { Table } from "../ui/Table.tsx"
import { toast } from "../ui/toast.tsx"
import { DeleteForGood } from "./DeleteForGood.tsx"

const tokensOn = ({ features }: Plan) =>
  features.includes("api-access") ? "API and MCP" : features.includes("mcp-basic") ? "MCP only" : "None"

export default function WorkspaceSettings() {
  const { can } = useWorkspace()
  const plans = usePeek(api.workspaces.plans, {})
  const { name, plan } = useRead(api.workspaces.get, {})
  const [write, connection] = [useWrite(), useConnection()]
  const startOver = () => location.assign("/")
  const choice = (it: Plan) =>
    it.name === plan?.name ? (
      <Badge tone="info">Current</Badge>
    ) : (
      can("owner") &&
      it.isSelfServe && (
        <Button onClick={() => write(api.workspaces.pickPlan, { plan: it.name })}>Pick {it.name}</Button>
      )
    )
  return (
    <Page title="Workspace">
      {can("admin") ? (
        <Form
          submit="Rename"
          onSubmit={(form) =>
            write(api.workspaces.update, { name: form.text("name") }).then(() => toast("Workspace renamed"))
          }
        >
          <Field name="name" label="Name" defaultValue={name} />
        </Form>
      ) : (
        <Facts facts={{ Name: name }} />
      )}
      <Section title="Plan">
        <Loaded query={plans}>
          {({ items }) => (
            <Table
              label="Plans"
              items={items}
              keyOf={(it) => it.name}
              empty={<p className="muted">This server has no billing, so every feature is on.</p>}
              columns={[
                { header: "Plan", kind: "main", cell: (it) => it.name },
                { header: "Projects", cell: (it) => it.limits.projects ?? "Any number" },
                { header: "Members", cell: (it) => it.limits.members ?? "Any number" },
                { header: "Tokens", kind: "detail", cell: tokensOn },
                { header: "Choice", kind: "actions", cell: choice }
              ]}
            />
          )}
        </Loaded>
      </Section>
      <Section
        title="Leave this workspace"
        lead="Your personal tokens stop working."
        actions={
          <ConfirmButton
            question={`Leave ${name}?`}
            consequence="To come back, you need a new invitation."
            confirm="Leave"
            onConfirm={() => call(connection, api.members.leave, {}).then(startOver)}
          >
            Leave
          </ConfirmButton>
        }
      />
      {can("owner") && (
        <DeleteForGood
          noun="workspace"
          name={name}
          loss="All its projects, tokens and evidence go with it."
          remove={() => call(connection, api.workspaces.remove, { confirmName: name }).then(startOver)}
        />
      )}
    </Page>
  )
}
