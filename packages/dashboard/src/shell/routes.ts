import {
  CircleDot,
  FlaskConical,
  House,
  Layers,
  LayoutDashboard,
  type LucideIcon,
  Play,
  Radar,
  Rocket,
  Settings,
  Shield,
  Wrench
} from "lucide-react"
import { type ComponentType, lazy } from "react"

export interface PageEntry {
  /** A pattern of wouter's. A page reads its fields with `useParams`. */
  readonly path: string
  readonly View: ComponentType
  readonly load: () => Promise<unknown>
  /** Puts it in the sidebar and the command palette. `g` and then `key` goes there. */
  readonly link?: { readonly label: string; readonly icon: LucideIcon; readonly key: string } | undefined
}

const page = (path: string, load: () => Promise<{ default: ComponentType }>, link?: PageEntry["link"]): PageEntry => ({
  path,
  load,
  link,
  View: lazy(load)
})

/** Below `/w/:workspaceId/p/:projectId`, in the sidebar's order. */
export const projectPages = [
  page("", () => import("../project/Home.tsx"), { label: "Home", icon: House, key: "h" }),
  page("/connect", () => import("../project/Connect.tsx")),
  page("/runs", () => import("../run/Runs.tsx"), { label: "Runs", icon: Play, key: "r" }),
  page("/runs/:runId", () => import("../run/RunPage.tsx")),
  page("/suite-runs", () => import("../run/Runs.tsx")),
  page("/suite-runs/:suiteRunId", () => import("../run/SuiteRunPage.tsx")),
  page("/tests", () => import("../test/Tests.tsx"), { label: "Tests", icon: FlaskConical, key: "t" }),
  page("/tests/new", () => import("../editor/Editor.tsx")),
  page("/tests/repository", () => import("../test/RepositoryTest.tsx")),
  page("/tests/:testId", () => import("../test/TestPage.tsx")),
  page("/tests/:testId/edit", () => import("../editor/Editor.tsx")),
  page("/suites/:view?", () => import("../suite/Plans.tsx"), { label: "Suites", icon: Layers, key: "u" }),
  page("/coverage", () => import("../coverage/Coverage.tsx"), {
    label: "Coverage map",
    icon: LayoutDashboard,
    key: "c"
  }),
  page("/radar", () => import("../radar/Radar.tsx"), { label: "Radar", icon: Radar, key: "d" }),
  page("/repairs/:repairId?", () => import("../repair/Repairs.tsx"), { label: "Repairs", icon: Wrench, key: "p" }),
  page("/issues", () => import("../issue/Issues.tsx"), { label: "Issues", icon: CircleDot, key: "i" }),
  page("/issues/:issueId", () => import("../issue/IssuePage.tsx")),
  page("/release/:commit?", () => import("../release/Release.tsx"), { label: "Release", icon: Rocket, key: "l" }),
  page("/settings/:section?/:id?", () => import("../settings/Settings.tsx"))
]

/** Below `/w/:workspaceId`. The first that matches is shown. */
export const workspacePages = [
  page("", () => import("../project/Start.tsx")),
  page("/new-project", () => import("../project/NewProject.tsx")),
  page("/settings/:section?", () => import("../settings/Settings.tsx"), {
    label: "Settings",
    icon: Settings,
    key: "o"
  }),
  page("/:noun/:id", () => import("./InItsProject.tsx"))
]

/** Outside any workspace. The server's `dashboardRouter` lists their paths too. */
export const globalPages = [
  page("/admin/:view?", () => import("../admin/Admin.tsx"), { label: "Admin", icon: Shield, key: "a" })
]
