import { type ReactNode, useState } from "react"
import { Button } from "./Button.tsx"
import { Dialog, type DialogProps } from "./Dialog.tsx"
import { Form, type FormValues } from "./Form.tsx"
import { Notice } from "./Notice.tsx"

/** A form that makes a token or a link, which then takes the form's place. It is kept nowhere else. */
export const ShownOnce = (
  props: DialogProps & { submit: string; onSubmit: (values: FormValues) => Promise<ReactNode> }
) => {
  const { submit, onSubmit, children, ...dialog } = props
  const [made, setMade] = useState<ReactNode>()
  return (
    <Dialog {...dialog}>
      {made ? (
        <div className="form">
          {made}
          <Notice tone="warn">Copy it now. It is not shown again.</Notice>
          <div className="form-actions">
            <Button look="primary" autoFocus onClick={dialog.onClose}>
              Done
            </Button>
          </div>
        </div>
      ) : (
        <Form
          submit={submit}
          onSubmit={(values) => onSubmit(values).then((it) => (it ? setMade(it) : dialog.onClose()))}
          actions={<Button onClick={dialog.onClose}>Cancel</Button>}
        >
          {children}
        </Form>
      )}
    </Dialog>
  )
}
