import { ArrowDown, ArrowUp, CopyPlus, Trash2 } from "lucide-react"
import { type ReactNode, useRef, useState } from "react"
import { Menu } from "./Menu.tsx"

/** Items that keep their identity as they move, so that what is typed in one stays with it. */
export const useOrdered = <Item,>(initial: ReadonlyArray<Item>, onChange?: (items: Array<Item>) => void) => {
  const [rows, setRows] = useState(() => initial.map((item, key) => ({ key, item })))
  const nextKey = useRef(initial.length)
  const set = (next: typeof rows) => {
    setRows(next)
    onChange?.(next.map(({ item }) => item))
  }
  const add = (item: Item, at = rows.length) => set(rows.toSpliced(at, 0, { key: nextKey.current++, item }))
  return { rows, items: rows.map(({ item }) => item), set, add }
}

export const OrderedList = <Item,>(props: {
  list: ReturnType<typeof useOrdered<Item>>
  noun: string
  children: (item: Item, at: number, replace: (item: Item) => void) => ReactNode
}) => {
  const { rows, set, add } = props.list
  return (
    <ol className="ordered">
      {rows.map((row, at) => {
        const name = `${props.noun} ${at + 1}`
        const moveTo = (to: number) => () => set(rows.toSpliced(at, 1).toSpliced(to, 0, row))
        return (
          <li key={row.key} aria-label={name}>
            <span className="ordered-number">{at + 1}</span>
            <div className="ordered-body">
              {props.children(row.item, at, (item) => set(rows.with(at, { ...row, item })))}
            </div>
            <Menu
              label={`Move or remove ${name}`}
              items={[
                at > 0 && { label: "Move up", icon: ArrowUp, run: moveTo(at - 1) },
                at < rows.length - 1 && { label: "Move down", icon: ArrowDown, run: moveTo(at + 1) },
                { label: "Duplicate", icon: CopyPlus, run: () => add(row.item, at + 1) },
                { label: "Remove", icon: Trash2, isDanger: true, run: () => set(rows.toSpliced(at, 1)) }
              ]}
            />
          </li>
        )
      })}
    </ol>
  )
}
