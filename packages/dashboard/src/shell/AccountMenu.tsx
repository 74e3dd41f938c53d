import { LogOut, Monitor, Moon, Sun } from "lucide-react"
import { navigate } from "wouter/use-browser-location"
import { signOut, useAccount } from "../account/SignedIn.tsx"
import { Menu } from "../ui/Menu.tsx"
import { useWorkspace } from "./place.ts"
import { applyTheme } from "./theme.ts"

export const themeCommands = [
  { label: "Light theme", icon: Sun, run: () => applyTheme("light") },
  { label: "Dark theme", icon: Moon, run: () => applyTheme("dark") },
  { label: "System theme", icon: Monitor, run: () => applyTheme("system") }
]

export const AccountMenu = () => {
  const { user, workspaces } = useAccount()
  const workspace = useWorkspace()
  return (
    <Menu
      trigger={
        <button type="button" className="nav-link">
          <span className="avatar" aria-hidden>
            {[...user.name][0]}
          </span>
          <span className="visually-hidden">Account: </span>
          <span className="truncate">{user.name}</span>
        </button>
      }
      items={[
        ...workspaces.map(({ id, name }) => ({
          label: name,
          isChosen: id === workspace.id,
          run: () => navigate(`/w/${id}`)
        })),
        "separator",
        ...themeCommands,
        "separator",
        { label: "Sign out", icon: LogOut, run: signOut }
      ]}
    />
  )
}
