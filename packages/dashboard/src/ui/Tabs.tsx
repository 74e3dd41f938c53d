import type { ReactNode } from "react"
import { Link } from "wouter"

/** Links between the views of one page, each of which has an address. */
export const Tabs = (props: {
  label: string
  tabs: ReadonlyArray<{ label: string; href: string; isCurrent: boolean; badge?: ReactNode } | false>
}) => (
  <nav className="tabs" aria-label={props.label}>
    {props.tabs.map(
      (tab) =>
        tab && (
          <Link key={tab.label} href={tab.href} aria-current={tab.isCurrent ? "page" : undefined}>
            {tab.label} {tab.badge}
          </Link>
        )
    )}
  </nav>
)
