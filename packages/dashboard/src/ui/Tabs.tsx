import type { ReactNode } from "react"
import { Link } from "wouter"

/** Links between the views of one page, each of which has an address. */
export const Tabs = (props: {
  label: string
  /** Going back leaves the page, and not the tab. */
  isReplacing?: boolean
  tabs: ReadonlyArray<{ label: string; href: string; isCurrent: boolean; badge?: ReactNode } | false>
}) => (
  <nav className="tabs" aria-label={props.label}>
    {props.tabs.map(
      (tab) =>
        tab && (
          <Link
            key={tab.label}
            href={tab.href}
            replace={props.isReplacing}
            aria-current={tab.isCurrent ? "page" : undefined}
          >
            {tab.label} {tab.badge}
          </Link>
        )
    )}
  </nav>
)
