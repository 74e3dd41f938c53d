import { ApiError } from "@vera/sdk/api"
import { createContext, type ReactNode, type SubmitEvent, use, useEffect, useRef, useState } from "react"
import { messageOf } from "../data/call.ts"
import { Button, type ButtonProps } from "./Button.tsx"
import { capital, listOf } from "./format.ts"
import { Notice } from "./Notice.tsx"

/** What was entered, by the fields' names. */
const valuesOf = (data: FormData) => {
  const raw = (name: string) => String(data.get(name) ?? "")
  const text = (name: string) => raw(name).trim()
  return {
    /** With the spaces around it, as a password needs. */
    raw,
    text,
    optional: (name: string) => text(name) || undefined,
    list: (name: string) => listOf(raw(name)),
    lines: (name: string) => Array.from(raw(name).match(/\S(.*\S)?/g) ?? []),
    all: (name: string) => data.getAll(name).map(String),
    isChecked: (name: string) => data.has(name),
    /** The value of a select that offers `options`. */
    oneOf: <const Value extends string>(name: string, options: readonly [Value, ...Array<Value>]) =>
      options.find((option) => option === raw(name)) ?? options[0]
  }
}
export type FormValues = ReturnType<typeof valuesOf>

const Problems = createContext<NonNullable<ApiError["problems"]>>([])

const isAbout = (name: string, path: string) =>
  path === name || path.startsWith(`${name}.`) || path.startsWith(`${name}[`)

export const useProblem = (name: string | undefined) => {
  const found = use(Problems).find(({ path }) => name !== undefined && isAbout(name, path))
  return found && capital(found.message)
}

/** For `onSubmit` to throw when it finds fault with a field itself. */
export const fieldError = (path: string, message: string) =>
  new ApiError({ code: "invalid_request", message: `${path}: ${message}`, problems: [{ path, message }] })

export interface FormProps {
  /** The label of its button. */
  readonly submit: string
  readonly look?: ButtonProps["look"]
  /** Each problem of an `ApiError` is shown at the field that its path names, and anything else above the button. */
  readonly onSubmit: (values: FormValues) => Promise<unknown>
  /** Beside the button. */
  readonly actions?: ReactNode
  readonly children?: ReactNode
}

export const Form = ({ submit, look = "primary", onSubmit, actions, children }: FormProps) => {
  const form = useRef<HTMLFormElement>(null)
  const [isBusy, setBusy] = useState(false)
  const [fault, setFault] = useState<{ problems: NonNullable<ApiError["problems"]>; message: string | false }>()
  useEffect(() => fault && form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [fault])
  const send = async (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault()
    // React passes the event of a dialog's form up to a form that the dialog was opened from.
    event.stopPropagation()
    if (isBusy) return
    // Other checks are left to the API, whose words are better than the browser's.
    const unreadable = [...event.currentTarget.querySelectorAll("input")].find(({ validity }) => validity.customError)
    if (unreadable) return unreadable.focus()
    const data = new FormData(event.currentTarget)
    setBusy(true)
    try {
      await onSubmit(valuesOf(data))
      setFault(undefined)
    } catch (error) {
      const problems = (error instanceof ApiError && error.problems) || []
      const names = [...(form.current?.querySelectorAll("[data-field]") ?? [])].map((it) =>
        it.getAttribute("data-field")
      )
      const areAllPlaced =
        problems.length > 0 && problems.every(({ path }) => names.some((it) => it && isAbout(it, path)))
      setFault({ problems, message: !areAllPlaced && messageOf(error) })
    }
    setBusy(false)
  }
  return (
    <form ref={form} className="form" method="post" noValidate onSubmit={send}>
      <Problems value={fault?.problems ?? []}>{children}</Problems>
      {fault?.message && <Notice tone="bad">{fault.message}</Notice>}
      <div className="form-actions">
        <Button type="submit" look={look} isBusy={isBusy}>
          {submit}
        </Button>
        {actions}
      </div>
    </form>
  )
}
