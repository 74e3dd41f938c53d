import { api, type ProjectEnvironment } from "@vera/sdk/api"
import { call, useConnection } from "../../data/call.ts"
import { useRead } from "../../data/useRead.ts"
import { useWrite } from "../../data/useWrite.ts"
import { useProject, useWorkspace } from "../../shell/place.ts"
import { Badge } from "../../ui/Badge.tsx"
import { Button } from "../../ui/Button.tsx"
import { Facts } from "../../ui/Facts.tsx"
import { Field, TextField } from "../../ui/Field.tsx"
import { Form, type FormValues, fieldError } from "../../ui/Form.tsx"
import { Page } from "../../ui/Page.tsx"
import { toast } from "../../ui/toast.tsx"
import { DeleteForGood } from "../DeleteForGood.tsx"
import { BasicFields, readBasics, readObject, runTargets } from "./environmentForm.tsx"
import { Roles } from "./Roles.tsx"
import { Secrets } from "./Secrets.tsx"

const readVariables = (form: FormValues) =>
  Object.fromEntries(
    (form.raw("settings.variables").match(/^.*\S.*$/gm) ?? []).map((line) => {
      const [, name, value = ""] = /^\s*([^=]*[^=\s])\s*=(.*)$/.exec(line) ?? []
      if (name === undefined) throw fieldError("settings.variables", "each line must be name=value")
      return [name, value]
    })
  )

const Editor = ({ environment }: { environment: ProjectEnvironment }) => {
  const write = useWrite()
  const { baseUrl: _, role, variables = {}, ...more } = environment.settings
  // A line cannot hold these, so they are edited as JSON with the rest.
  const areLines = Object.entries(variables).every(([name, value]) => !/[=\n\r]/.test(name) && !/[\n\r]/.test(value))
  const rest = areLines ? more : { ...more, variables }
  const hasRest = Object.keys(rest).length > 0
  const save = async (form: FormValues) => {
    const settings = {
      ...(areLines && { variables: readVariables(form) }),
      ...readObject(form, "more"),
      role: form.optional("settings.role")
    }
    await write(api.environments.update, { environmentId: environment.id, ...readBasics(form, settings) })
    toast("Environment saved")
  }
  return (
    <Form submit="Save" onSubmit={save}>
      <BasicFields environment={environment} />
      <Field
        name="settings.role"
        label="Default role"
        defaultValue={role}
        hint="Who runs the tests that name no role"
      />
      {areLines && (
        <TextField
          name="settings.variables"
          label="Variables"
          className="mono"
          rows={3}
          hint="One name=value on each line. Steps read it as {{name}}. Everybody in the workspace sees these"
          defaultValue={Object.entries(variables)
            .map((entry) => entry.join("="))
            .join("\n")}
        />
      )}
      <TextField
        name="more"
        label="Other settings"
        className="mono"
        rows={hasRest ? 6 : 2}
        placeholder='{ "emulate": { "device": "iPhone 15" } }'
        hint="As in .vera/config.json: origins, headers, emulate, browser, radar and so on"
        defaultValue={hasRest ? JSON.stringify(rest, null, 2) : ""}
      />
    </Form>
  )
}

export const Environment = ({ environmentId }: { environmentId: string }) => {
  const environment = useRead(api.environments.get, { environmentId })
  const { name, isDefault, settings, runTarget } = environment
  const list = `${useProject().path}/settings/environments`
  const { can } = useWorkspace()
  const [write, connection] = [useWrite(), useConnection()]
  return (
    <Page
      title={name}
      parent={{ label: "Environments", href: list }}
      badges={isDefault && <Badge tone="info">Default</Badge>}
      actions={
        can("member") &&
        !isDefault && (
          <Button onClick={() => write(api.environments.update, { environmentId, isDefault: true })}>
            Make default
          </Button>
        )
      }
    >
      {can("member") ? (
        <Editor environment={environment} />
      ) : (
        <Facts
          facts={{ "Base URL": settings.baseUrl, "Runs on": runTargets[runTarget], "Default role": settings.role }}
        />
      )}
      <Secrets environmentId={environmentId} />
      <Roles environment={environment} />
      {can("admin") && (
        <DeleteForGood
          noun="environment"
          name={name}
          loss="Its secrets and roles go with it."
          remove={() => call(connection, api.environments.remove, { environmentId }).then(() => location.assign(list))}
        />
      )}
    </Page>
  )
}
