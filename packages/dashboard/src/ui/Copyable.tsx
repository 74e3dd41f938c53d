import { Copy } from "lucide-react"
import { useRef } from "react"
import { Button } from "./Button.tsx"
import { toast } from "./toast.tsx"

/** A command, a token or a link, with a button that copies it. `label` says which. */
export const Copyable = ({ text, label = "command" }: { text: string; label?: string }) => {
  const code = useRef<HTMLElement>(null)
  const copy = async () => {
    // Only https and localhost have a clipboard.
    if (!isSecureContext && code.current) {
      getSelection()?.selectAllChildren(code.current)
      return toast("Selected. Press Ctrl or ⌘ C to copy it")
    }
    await navigator.clipboard.writeText(text)
    toast("Copied")
  }
  return (
    <div className="copyable">
      <code ref={code}>{text}</code>
      <Button look="quiet" icon={Copy} aria-label={`Copy the ${label}`} onClick={copy} />
    </div>
  )
}
