import { api } from "@vera/sdk/api"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useWorkspace } from "../shell/place.ts"
import { Facts } from "../ui/Facts.tsx"
import { CheckField, Field } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Page } from "../ui/Page.tsx"
import { toast } from "../ui/toast.tsx"

export default function ScenarioLimits() {
  const { isEnabled, perHour } = useRead(api.scenarios.limits, {})
  const write = useWrite()
  return (
    <Page
      title="Scenario limits"
      lead="A scenario is steps that run once and are not saved, as when a coding agent checks its work. One runs at a time."
    >
      {useWorkspace().can("admin") ? (
        <Form
          submit="Save"
          onSubmit={async (form) => {
            const limits = { isEnabled: form.isChecked("isEnabled"), perHour: Number(form.text("perHour")) }
            await write(api.scenarios.setLimits, limits)
            toast("Limits saved")
          }}
        >
          <CheckField
            name="isEnabled"
            label="Allow scenarios"
            hint="The step editor's trial runs are scenarios too"
            defaultChecked={isEnabled}
          />
          <Field name="perHour" label="Most in an hour" type="number" min={1} defaultValue={perHour} />
        </Form>
      ) : (
        <Facts facts={{ Scenarios: isEnabled ? "Allowed" : "Turned off", "Most in an hour": perHour }} />
      )}
    </Page>
  )
}
