import type { LucideIcon } from "lucide-react"
import { type ComponentProps, type MouseEvent, type ReactNode, useState } from "react"
import { Link } from "wouter"
import { toastFailure } from "./toast.tsx"

interface Looks {
  readonly look?: "plain" | "primary" | "quiet" | "danger" | undefined
  readonly icon?: LucideIcon | undefined
}

const classOf = (look: Looks["look"] = "plain", children: ReactNode, more = "") =>
  `button button-${look} ${children === undefined ? "button-icon" : ""} ${more}`

export interface ButtonProps extends Looks, Omit<ComponentProps<"button">, "onClick"> {
  /** While a promise that it returns is pending, the button is busy. A rejection becomes a toast. */
  readonly onClick?: ((event: MouseEvent<HTMLButtonElement>) => unknown) | undefined
  readonly isBusy?: boolean
}

/** With only an `icon`, it needs an `aria-label`. */
export const Button = ({ look, icon: Icon, className, children, onClick, isBusy, ...rest }: ButtonProps) => {
  const [isWaiting, setWaiting] = useState(false)
  const click = (event: MouseEvent<HTMLButtonElement>) => {
    // A disabled button would lose the focus.
    if (isBusy || isWaiting) return event.preventDefault()
    const result = onClick?.(event)
    if (!(result instanceof Promise)) return
    setWaiting(true)
    void result.catch(toastFailure).finally(() => setWaiting(false))
  }
  return (
    <button
      type="button"
      title={rest["aria-label"]}
      {...rest}
      className={classOf(look, children, className)}
      aria-disabled={isBusy || isWaiting || undefined}
      onClick={click}
    >
      {Icon && <Icon />}
      {children}
    </button>
  )
}

/** With `download` or `target`, it leads out of the dashboard. */
export const LinkButton = (props: Looks & ComponentProps<"a"> & { href: string }) => {
  const { look, icon: Icon, className, children, ...rest } = props
  const Anchor = rest.download !== undefined || rest.target ? "a" : Link
  return (
    <Anchor {...rest} className={classOf(look, children, className)}>
      {Icon && <Icon />}
      {children}
    </Anchor>
  )
}
