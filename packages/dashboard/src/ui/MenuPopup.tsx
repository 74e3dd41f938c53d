import { Menu } from "@base-ui/react/menu"
import { Check } from "lucide-react"
import type { MenuItems } from "./Menu.tsx"
import { attempt } from "./toast.tsx"

export default function MenuPopup(props: {
  anchor: HTMLElement
  items: MenuItems
  align: "start" | "end"
  onClose: () => void
}) {
  const { anchor, items, align, onClose } = props
  return (
    <Menu.Root open onOpenChange={(isOpen) => isOpen || onClose()}>
      <Menu.Portal>
        <Menu.Positioner className="menu-place" anchor={anchor} sideOffset={4} align={align}>
          <Menu.Popup className="menu" aria-label={anchor.ariaLabel ?? anchor.textContent} finalFocus={() => anchor}>
            {[...items.entries()].map(([at, item]) =>
              item === "separator" ? (
                <Menu.Separator key={at} className="menu-separator" />
              ) : (
                item && (
                  <Menu.Item
                    key={at}
                    className={`menu-item ${item.isDanger ? "tone-bad" : ""}`}
                    onClick={() => attempt(item.run)}
                  >
                    {item.icon && <item.icon />}
                    <span className="truncate grow">{item.label}</span>
                    {item.isChosen && <Check />}
                  </Menu.Item>
                )
              )
            )}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}
