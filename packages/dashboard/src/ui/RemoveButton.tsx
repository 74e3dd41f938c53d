import { Trash2 } from "lucide-react"
import type { ReactNode } from "react"
import { ConfirmButton } from "./Dialog.tsx"

/** The bin at the end of a row. It reads `verb` and `name`, such as "Revoke Nightly". */
export const RemoveButton = (props: {
  verb?: string
  name: string
  consequence: ReactNode
  onConfirm: () => Promise<unknown>
}) => {
  const { verb = "Delete", name, ...rest } = props
  return (
    <ConfirmButton
      look="quiet"
      icon={Trash2}
      aria-label={`${verb} ${name}`}
      question={`${verb} ${name}?`}
      confirm={verb}
      {...rest}
    />
  )
}
