import { Toast } from "@base-ui/react/toast"
import { CircleAlert, CircleCheck, X } from "lucide-react"
import { messageOf } from "../data/call.ts"

const manager = Toast.createToastManager()

/** Says that something was done, and may offer an action such as Undo. */
export const toast = (title: string, action?: { label: string; run: () => unknown }) => {
  const id = manager.add({
    title,
    actionProps: action && {
      children: action.label,
      onClick: () => {
        manager.close(id)
        attempt(action.run)
      }
    }
  })
}

export const toastFailure = (error: unknown) =>
  void manager.add({ id: messageOf(error), title: messageOf(error), type: "bad", timeout: 10_000 })

/** Runs what a click asked for. A failure becomes a toast. */
export const attempt = (run: () => unknown) => void Promise.resolve().then(run).catch(toastFailure)

const List = () =>
  Toast.useToastManager().toasts.map((it) => (
    <Toast.Root key={it.id} toast={it} className="toast">
      {it.type === "bad" ? <CircleAlert className="tone-bad" /> : <CircleCheck className="tone-good" />}
      <Toast.Title className="grow" render={<p />} />
      <Toast.Action className="button button-plain" />
      <Toast.Close className="button button-quiet button-icon" aria-label="Dismiss" aria-hidden={false}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ))

export const Toasts = () => (
  <Toast.Provider toastManager={manager}>
    <Toast.Portal>
      <Toast.Viewport className="toasts">
        <List />
      </Toast.Viewport>
    </Toast.Portal>
  </Toast.Provider>
)
