import type { ReactNode } from "react"
import { Link } from "wouter"
import type { Tone } from "./Badge.tsx"

/** One figure on a card. Several go in a `cards` grid. */
export const Stat = (props: {
  label: string
  value: ReactNode
  tone?: Tone | undefined
  href?: string
  children?: ReactNode
}) => {
  const body = (
    <>
      <span className="muted">{props.label}</span>
      <strong className={props.tone && `tone-${props.tone}`}>{props.value}</strong>
      {props.children}
    </>
  )
  return props.href ? (
    <Link className="card stat" href={props.href}>
      {body}
    </Link>
  ) : (
    <div className="card stat">{body}</div>
  )
}
