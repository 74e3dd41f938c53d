import { api, ModelProvider } from "@vera/sdk/api"
import { Sparkles } from "lucide-react"
import { useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { ConfirmButton, DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Facts } from "../ui/Facts.tsx"
import { Field, SelectField } from "../ui/Field.tsx"
import { duration } from "../ui/format.ts"
import { Page } from "../ui/Page.tsx"
import { Time } from "../ui/Time.tsx"
import { toast } from "../ui/toast.tsx"

const providers = { anthropic: "Anthropic", openai: "OpenAI, or a compatible API" }

export default function AiKey() {
  const { settings } = useRead(api.ai.get, {})
  const isAdmin = useWorkspace().can("admin")
  const write = useWrite()
  const check = async () => toast(`The model answered in ${duration((await write(api.ai.check, {})).durationMs)}`)
  const dialog = (close: () => void) => (
    <FormDialog
      title="AI key"
      lead="It is stored encrypted, and nobody can read it back."
      submit="Save key"
      onClose={close}
      onSubmit={(form) =>
        write(api.ai.set, {
          provider: form.oneOf("provider", ModelProvider.literals),
          model: form.text("model"),
          key: form.text("key"),
          baseUrl: form.optional("baseUrl")
        })
      }
    >
      <SelectField
        name="provider"
        label="Provider"
        options={Object.entries(providers)}
        defaultValue={settings?.provider}
      />
      <Field name="model" label="Model" hint="As the provider's API names it" defaultValue={settings?.model} />
      <Field name="key" label="Key" type="password" autoComplete="new-password" />
      <Field
        name="baseUrl"
        label="Base URL"
        type="url"
        hint="Empty for the provider's own"
        defaultValue={settings?.baseUrl ?? ""}
      />
    </FormDialog>
  )
  return (
    <Page
      title="AI key"
      lead="With your own key, a model drafts tests that reproduce bugs or fill gaps, and picks among elements for a repair. It never sees a secret."
    >
      {settings ? (
        <div className="card stack">
          <Facts
            facts={{
              Provider: providers[settings.provider],
              Model: settings.model,
              "Base URL": settings.baseUrl,
              Set: <Time at={settings.updatedAt} />
            }}
          />
          {isAdmin && (
            <div className="row">
              <Button onClick={check}>Test the key</Button>
              <DialogButton dialog={dialog}>Replace</DialogButton>
              <ConfirmButton
                question="Remove the AI key?"
                consequence="Vera then drafts no tests. All else goes on."
                confirm="Remove"
                onConfirm={() => write(api.ai.remove, {})}
              >
                Remove
              </ConfirmButton>
            </div>
          )}
        </div>
      ) : (
        <Empty
          icon={Sparkles}
          title="No AI key"
          action={
            isAdmin && (
              <DialogButton look="primary" dialog={dialog}>
                Add a key
              </DialogButton>
            )
          }
        >
          Selection, the radar, triage and repairs all work without one. {!isAdmin && "An admin can add it."}
        </Empty>
      )}
    </Page>
  )
}
