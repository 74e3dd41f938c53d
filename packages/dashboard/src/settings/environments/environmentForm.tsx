import { EnvironmentSettings, invalidInput, type ProjectEnvironment, RunTarget } from "@vera/sdk/api"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Field, SelectField } from "../../ui/Field.tsx"
import { type FormValues, fieldError } from "../../ui/Form.tsx"

export const runTargets = { server: "This server", agent: "An agent" }

export const BasicFields = ({ environment }: { environment?: ProjectEnvironment }) => (
  <>
    <Field name="name" label="Name" placeholder="staging" defaultValue={environment?.name} autoFocus={!environment} />
    <Field
      name="settings.baseUrl"
      label="Base URL"
      type="url"
      placeholder="https://staging.example.com"
      defaultValue={environment?.settings.baseUrl}
    />
    <SelectField
      name="runTarget"
      label="Runs on"
      hint="An agent reaches what only your own machines can, such as localhost"
      options={Object.entries(runTargets)}
      defaultValue={environment?.runTarget}
    />
  </>
)

const decode = Schema.decodeUnknownEither(Schema.Struct({ settings: EnvironmentSettings }), {
  onExcessProperty: "error"
})

/** `more` is the settings that have no field here. */
export const readBasics = (form: FormValues, more: object = {}) => ({
  name: form.text("name"),
  runTarget: form.oneOf("runTarget", RunTarget.literals),
  ...Either.getOrThrowWith(decode({ settings: { ...more, baseUrl: form.optional("settings.baseUrl") } }), invalidInput)
})

/** A field that holds a JSON object. An empty one is an empty object. */
export const readObject = (form: FormValues, name: string): object => {
  const value: unknown = Either.getOrNull(Either.try(() => JSON.parse(form.text(name) || "{}")))
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value
  throw fieldError(name, 'must be a JSON object, such as { "name": "value" }')
}
