import { Dialog as Base } from "@base-ui/react/dialog"
import { X } from "lucide-react"
import { type ReactNode, Suspense, useState } from "react"
import { Boundary } from "../shell/Boundary.tsx"
import { Button, type ButtonProps } from "./Button.tsx"
import { Form, type FormProps } from "./Form.tsx"

export interface DialogProps {
  readonly title: string
  readonly lead?: ReactNode
  readonly isWide?: boolean
  readonly onClose: () => void
  readonly children?: ReactNode
}

/** It is open for as long as it is rendered. A stray click outside does not close it, since it may hold typed text. */
export const Dialog = ({ title, lead, isWide, onClose, children }: DialogProps) => (
  <Base.Root open disablePointerDismissal onOpenChange={onClose}>
    <Base.Portal>
      <Base.Backdrop className="backdrop" />
      <Base.Popup className={isWide ? "dialog dialog-wide" : "dialog"}>
        <Base.Title>{title}</Base.Title>
        {lead && <Base.Description className="muted">{lead}</Base.Description>}
        <Boundary>
          <Suspense fallback={<div className="skeleton" aria-busy />}>{children}</Suspense>
        </Boundary>
        <Button look="quiet" className="dialog-close" icon={X} aria-label="Close" onClick={onClose} />
      </Base.Popup>
    </Base.Portal>
  </Base.Root>
)

/** It closes once `onSubmit` has succeeded. Without fields, it asks for a confirmation. */
export const FormDialog = ({
  submit,
  look,
  onSubmit,
  children,
  ...dialog
}: DialogProps & Omit<FormProps, "actions">) => (
  <Dialog {...dialog}>
    <Form
      submit={submit}
      look={look}
      onSubmit={(values) => onSubmit(values).then(dialog.onClose)}
      actions={<Button onClick={dialog.onClose}>Cancel</Button>}
    >
      {children}
    </Form>
  </Dialog>
)

/** A button that opens `dialog`. */
export const DialogButton = ({ dialog, ...button }: ButtonProps & { dialog: (close: () => void) => ReactNode }) => {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button {...button} aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  )
}

/** Asks before doing what cannot be undone. */
export const ConfirmButton = (
  props: ButtonProps & { question: string; consequence: ReactNode; confirm: string; onConfirm: () => Promise<unknown> }
) => {
  const { question, consequence, confirm, onConfirm, ...button } = props
  return (
    <DialogButton
      {...button}
      dialog={(close) => (
        <FormDialog
          title={question}
          lead={consequence}
          submit={confirm}
          look="danger"
          onSubmit={onConfirm}
          onClose={close}
        />
      )}
    />
  )
}
