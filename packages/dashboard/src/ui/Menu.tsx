import { Ellipsis, type LucideIcon } from "lucide-react"
import { type ComponentProps, cloneElement, lazy, type ReactElement, Suspense, startTransition, useState } from "react"
import { Button } from "./Button.tsx"

// Placing a popup takes more code than the first load can spare.
const loadPopup = () => import("./MenuPopup.tsx")
const MenuPopup = lazy(loadPopup)

export interface MenuItem {
  readonly label: string
  readonly icon?: LucideIcon
  readonly isChosen?: boolean
  readonly isDanger?: boolean
  /** A rejection becomes a toast. */
  readonly run: () => unknown
}

export type MenuItems = ReadonlyArray<MenuItem | "separator" | false | undefined>

/** Without a `trigger`, it opens from three dots named `label`. */
export const Menu = (props: { trigger?: ReactElement<ComponentProps<"button">>; label?: string; items: MenuItems }) => {
  const { trigger = <Button look="quiet" icon={Ellipsis} aria-label={props.label ?? "More"} />, items } = props
  const [anchor, setAnchor] = useState<HTMLElement>()
  return (
    <>
      {cloneElement<ComponentProps<"button">>(trigger, {
        "aria-haspopup": "menu",
        "aria-expanded": anchor !== undefined,
        onPointerEnter: loadPopup,
        onClick: ({ currentTarget }) => startTransition(() => setAnchor(currentTarget))
      })}
      <Suspense>
        {anchor && (
          <MenuPopup
            anchor={anchor}
            items={items}
            align={props.trigger ? "start" : "end"}
            onClose={() => setAnchor(undefined)}
          />
        )}
      </Suspense>
    </>
  )
}
