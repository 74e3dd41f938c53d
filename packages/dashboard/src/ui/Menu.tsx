import { Menu as Base } from "@base-ui/react/menu"
import { Check, Ellipsis, type LucideIcon } from "lucide-react"
import type { ReactElement } from "react"
import { Button } from "./Button.tsx"
import { attempt } from "./toast.tsx"

export interface MenuItem {
  readonly label: string
  readonly icon?: LucideIcon
  readonly isChosen?: boolean
  readonly isDanger?: boolean
  /** A rejection becomes a toast. */
  readonly run: () => unknown
}

/** Without a `trigger`, it opens from three dots named `label`. */
export const Menu = (props: {
  trigger?: ReactElement
  label?: string
  items: ReadonlyArray<MenuItem | "separator" | false | undefined>
}) => (
  <Base.Root>
    <Base.Trigger
      render={props.trigger ?? <Button look="quiet" icon={Ellipsis} aria-label={props.label ?? "More"} />}
    />
    <Base.Portal>
      <Base.Positioner className="menu-place" sideOffset={4} align={props.trigger ? "start" : "end"}>
        <Base.Popup className="menu">
          {[...props.items.entries()].map(([at, item]) =>
            item === "separator" ? (
              <Base.Separator key={at} className="menu-separator" />
            ) : (
              item && (
                <Base.Item
                  key={at}
                  className={`menu-item ${item.isDanger ? "tone-bad" : ""}`}
                  onClick={() => attempt(item.run)}
                >
                  {item.icon && <item.icon />}
                  <span className="truncate grow">{item.label}</span>
                  {item.isChosen && <Check />}
                </Base.Item>
              )
            )
          )}
        </Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  </Base.Root>
)
