import type { LucideIcon } from "lucide-react"
import type { ReactNode } from "react"

/** Stands where there is nothing yet. `children` say what to do next. */
export const Empty = (props: {
  icon?: LucideIcon
  title: string
  children?: ReactNode
  action?: ReactNode
  /** It is all that the page holds. */
  isPage?: boolean
}) => {
  const Title = props.isPage ? "h1" : "strong"
  return (
    <div className={props.isPage ? "empty empty-page" : "empty"}>
      {props.icon && <props.icon />}
      <Title>{props.title}</Title>
      {props.children && <div className="muted">{props.children}</div>}
      {props.action}
    </div>
  )
}
