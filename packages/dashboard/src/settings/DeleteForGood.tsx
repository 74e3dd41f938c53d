import { DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Field } from "../ui/Field.tsx"
import { fieldError } from "../ui/Form.tsx"
import { Section } from "../ui/Page.tsx"

/** Deletes something large, once its name has been typed. */
export const DeleteForGood = (props: { noun: string; name: string; loss: string; remove: () => Promise<unknown> }) => {
  const { noun, name, loss, remove } = props
  const label = `Delete ${noun}`
  const dialog = (close: () => void) => (
    <FormDialog
      title={`Delete ${name}?`}
      lead={`${loss} This cannot be undone.`}
      submit={label}
      look="danger"
      onClose={close}
      onSubmit={async (form) => {
        if (form.text("confirmName") !== name.trim()) throw fieldError("confirmName", `must be ${name}`)
        await remove()
      }}
    >
      <Field name="confirmName" label={`Type the ${noun}'s name`} autoFocus />
    </FormDialog>
  )
  return (
    <Section
      title={`Delete this ${noun}`}
      lead={loss}
      actions={
        <DialogButton className="tone-bad" dialog={dialog}>
          {label}
        </DialogButton>
      }
    />
  )
}
