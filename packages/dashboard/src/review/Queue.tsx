import { type ReactNode, useEffect, useRef } from "react"
import { Link } from "wouter"
import { navigate } from "wouter/use-browser-location"
import type { Pages } from "../data/useRead.ts"
import { byId, ShowMore } from "../ui/Table.tsx"
import { useKeys } from "./useKeys.ts"
import "./review.css"

interface Item {
  readonly id: string
}

/** The item to show once `gone` have been dealt with: the next after `current`, else the nearest before it. */
export const nextAfter = <A extends Item>(items: ReadonlyArray<A>, current: Item, gone = [current.id]) => {
  const at = items.map(byId).indexOf(current.id)
  return [...items.slice(Math.max(at, 0)), ...items.slice(0, Math.max(at, 0)).reverse()].find(
    ({ id }) => !gone.includes(id)
  )
}

/** A list to work through, beside the item that is open. `j` and `k` move along it. */
export const Queue = <A extends Item>(props: {
  label: string
  items: ReadonlyArray<A>
  pages: Pages<unknown>
  current: Item
  hrefOf: (item: A) => string
  row: (item: A) => ReactNode
  /** Before a row's link, such as its checkbox. */
  lead?: ((item: A) => ReactNode) | undefined
  /** Above the list. */
  tools?: ReactNode
  /** What each key does, for the line below the list. */
  keys: Record<string, string | false>
  children: ReactNode
}) => {
  const { items, pages, current, hrefOf } = props
  const list = useRef<HTMLUListElement>(null)
  const at = items.map(byId).indexOf(current.id)
  const moveTo = (item: A | undefined) => item && navigate(hrefOf(item), { replace: true })
  useKeys({
    j: () => (items[at + 1] ? moveTo(items[at + 1]) : pages.hasMore && pages.fetchMore()),
    k: () => moveTo(items[at - 1])
  })
  useEffect(() => {
    const [box, row] = [list.current, list.current?.querySelector<HTMLElement>("li:has([aria-current])")]
    if (!box || !row) return
    // Only the list scrolls, which `scrollIntoView` cannot promise.
    box.scrollTop = Math.min(
      row.offsetTop,
      Math.max(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight)
    )
  }, [current.id])
  return (
    <div className="queue">
      <div className="queue-side">
        {props.tools}
        {items.length > 0 && (
          <ul ref={list} aria-label={props.label}>
            {items.map((item) => (
              <li key={item.id}>
                {props.lead?.(item)}
                <Link href={hrefOf(item)} replace aria-current={item.id === current.id || undefined}>
                  {props.row(item)}
                </Link>
              </li>
            ))}
          </ul>
        )}
        <ShowMore pages={pages} />
        <small className="queue-keys">
          {Object.entries({ "J K": "move", ...props.keys }).map(
            ([key, what]) =>
              what && (
                <span key={key}>
                  <kbd>{key}</kbd> {what}
                </span>
              )
          )}
        </small>
      </div>
      <div className="queue-item" key={current.id}>
        {props.children}
      </div>
    </div>
  )
}
