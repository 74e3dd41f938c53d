import { Play } from "lucide-react"
import { AddEnvironment, EnvironmentField } from "../project/EnvironmentField.tsx"
import { useEnvironments } from "../project/useEnvironments.ts"
import { openPage } from "../shell/Navigation.tsx"
import { useWorkspace } from "../shell/place.ts"
import { Button, type ButtonProps } from "../ui/Button.tsx"
import { Dialog, DialogButton, FormDialog } from "../ui/Dialog.tsx"

/** Starts a run and opens its page. It asks for the environment only where there is a choice. */
export const StartButton = (props: {
  name: string
  look?: ButtonProps["look"]
  start: (environment: string | undefined) => Promise<{ readonly url: string }>
}) => {
  const environments = useEnvironments()
  const { can } = useWorkspace()
  const start = async (environment?: string) => openPage(await props.start(environment))
  const title = `Run ${props.name}`
  const button = { look: props.look, icon: Play, children: "Run", "aria-label": title }
  if (!can("member")) return null
  if (environments.length === 1) return <Button {...button} onClick={() => start()} />
  return (
    <DialogButton
      {...button}
      dialog={(close) =>
        environments.length === 0 ? (
          <Dialog title={title} onClose={close}>
            <AddEnvironment />
          </Dialog>
        ) : (
          <FormDialog
            title={title}
            submit="Run"
            onSubmit={(form) => start(form.optional("environment"))}
            onClose={close}
          >
            <EnvironmentField name="environment" />
          </FormDialog>
        )
      }
    />
  )
}
