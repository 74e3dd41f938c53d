import { api } from "@vera/sdk/api"
import { ChevronsUpDown, Menu as MenuIcon, Plus, Search } from "lucide-react"
import { lazy, type ReactNode, Suspense, startTransition, useEffect, useState } from "react"
import { useHotkeys } from "react-hotkeys-hook"
import { Link } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { usePeek } from "../data/useRead.ts"
import { Button } from "../ui/Button.tsx"
import { Menu } from "../ui/Menu.tsx"
import { AccountMenu } from "./AccountMenu.tsx"
import logo from "./logo.svg"
import { useAddress } from "./Navigation.tsx"
import { lastProjectKey, useWorkspace } from "./place.ts"
import { type Destination, useDestinations } from "./useDestinations.ts"

const Palette = lazy(() => import("./Palette.tsx"))

const SidebarLink = ({ href, label, icon: Icon, shortcut, load, isCurrent }: Destination) => {
  useHotkeys(`g>${shortcut}`, () => navigate(href), [href])
  return (
    <Link href={href} className="nav-link" aria-current={isCurrent ? "page" : undefined} onPointerEnter={load}>
      <Icon /> {label}
    </Link>
  )
}

/** Outside a project, the sidebar keeps the one that was open last. */
export const Shell = ({ projectId, children }: { projectId: string | undefined; children: ReactNode }) => {
  const workspace = useWorkspace()
  const { pathname } = useAddress()
  const projects = usePeek(api.projects.list, { limit: 200 }).data?.items ?? []
  const wanted = projectId ?? localStorage.getItem(lastProjectKey(workspace.id))
  const project = projects.find(({ id }) => id === wanted) ?? (projectId ? undefined : projects[0])
  const destinations = useDestinations(projectId ?? project?.id)
  const [menuOpenAt, setMenuOpenAt] = useState<string>()
  const [isPaletteOpen, setPaletteOpen] = useState(false)
  const openPalette = () => startTransition(() => setPaletteOpen(true))
  useHotkeys("mod+k", openPalette, { preventDefault: true, enableOnFormTags: true })
  useEffect(() => {
    scrollTo(0, 0)
    setMenuOpenAt(undefined)
  }, [pathname])
  const isMenuOpen = menuOpenAt === pathname
  const links = (group: Array<Destination>) => group.map((it) => <SidebarLink key={it.label} {...it} />)
  return (
    <div className="shell">
      <a className="skip-link" href="#main">
        Skip to the content
      </a>
      <header className="sidebar" data-open={isMenuOpen}>
        <div className="sidebar-top">
          <Menu
            trigger={
              <button type="button" className="nav-link switcher">
                <img src={logo} alt="" width={20} height={20} />
                <span className="visually-hidden">Switch project: </span>
                <span className="truncate">{project?.name ?? workspace.name}</span>
                <ChevronsUpDown />
              </button>
            }
            items={[
              ...projects.map(({ id, name }) => ({
                label: name,
                isChosen: id === project?.id,
                run: () => navigate(`${workspace.path}/p/${id}`)
              })),
              projects.length > 0 && "separator",
              { label: "New project", icon: Plus, run: () => navigate(`${workspace.path}/new-project`) }
            ]}
          />
          <Button look="quiet" icon={Search} aria-label="Search" title="Search (Ctrl or ⌘ K)" onClick={openPalette} />
          <Button
            look="quiet"
            className="phone-only"
            icon={MenuIcon}
            aria-label="Menu"
            aria-expanded={isMenuOpen}
            onClick={() => setMenuOpenAt(isMenuOpen ? undefined : pathname)}
          />
        </div>
        <nav aria-label="Main">
          {links(destinations.inProject)}
          <div className="grow" />
          {links(destinations.others)}
          <AccountMenu />
        </nav>
      </header>
      <main id="main" tabIndex={-1}>
        {children}
      </main>
      <Suspense>
        {isPaletteOpen && (
          <Palette projectId={projectId ?? project?.id} projects={projects} onClose={() => setPaletteOpen(false)} />
        )}
      </Suspense>
    </div>
  )
}
