import { ChevronRight } from "lucide-react"
import { type ReactNode, useId } from "react"
import { Link } from "wouter"

export const Page = (props: {
  title: string
  /** The list that it belongs to. */
  parent?: { label: string; href: string }
  /** Beside the title. */
  badges?: ReactNode
  lead?: ReactNode
  actions?: ReactNode
  isNarrow?: boolean
  children?: ReactNode
}) => (
  <div className={props.isNarrow ? "page page-narrow" : "page"}>
    <title>{`${props.title} · Vera`}</title>
    <div className="page-head">
      <div className="page-title">
        {props.parent && (
          <span className="crumb">
            <Link href={props.parent.href}>{props.parent.label}</Link>
            <ChevronRight />
          </span>
        )}
        <h1>{props.title}</h1>
        {props.badges}
      </div>
      {props.actions && <div className="row">{props.actions}</div>}
      {props.lead && <div className="page-lead">{props.lead}</div>}
    </div>
    {props.children}
  </div>
)

export const Section = (props: { title: string; lead?: ReactNode; actions?: ReactNode; children?: ReactNode }) => {
  const id = useId()
  return (
    <section className="section" aria-labelledby={id}>
      <div className="section-head">
        <div className="grow">
          <h2 id={id}>{props.title}</h2>
          {props.lead && <p className="muted">{props.lead}</p>}
        </div>
        {props.actions}
      </div>
      {props.children}
    </section>
  )
}
