import { api, type MemberRole } from "@vera/sdk/api"
import { Lock } from "lucide-react"
import { type ComponentType, lazy, use } from "react"
import { Link, Redirect, useParams } from "wouter"
import { usePeek } from "../data/useRead.ts"
import { NotFound } from "../shell/Boundary.tsx"
import { CurrentProject, lastProjectKey, useWorkspace } from "../shell/place.ts"
import { Empty } from "../ui/Empty.tsx"
import "./settings.css"

const section = (name: string, label: string, least: MemberRole, load: () => Promise<{ default: ComponentType }>) => ({
  name,
  label,
  least,
  load,
  View: lazy(load)
})

const ofWorkspace = [
  section("members", "Members", "viewer", () => import("./members/Members.tsx")),
  section("tokens", "CI Tokens", "viewer", () => import("./tokens/CiTokens.tsx")),
  section("agents", "Agents", "viewer", () => import("./tokens/Agents.tsx")),
  section("ai", "AI key", "viewer", () => import("./AiKey.tsx")),
  section("notifications", "Notifications", "admin", () => import("./notifications/Notifications.tsx")),
  section("scenarios", "Scenario limits", "viewer", () => import("./ScenarioLimits.tsx")),
  section("audit", "Audit log", "admin", () => import("./AuditLog.tsx")),
  section("workspace", "Name and plan", "viewer", () => import("./WorkspaceSettings.tsx"))
]
const ofProject = [
  section("project", "General", "viewer", () => import("./ProjectSettings.tsx")),
  section("environments", "Environments", "viewer", () => import("./environments/Environments.tsx"))
]
const ofAccount = [section("account", "Account", "viewer", () => import("./AccountSettings.tsx"))]

/** A project's sections are below its own address, and the others below the workspace's. */
export default function Settings() {
  const workspace = useWorkspace()
  const { section: name } = useParams()
  const opened = use(CurrentProject)
  const projects = usePeek(api.projects.list, { limit: 200 }).data?.items ?? []
  const project =
    opened ?? projects.find(({ id }) => id === localStorage.getItem(lastProjectKey(workspace.id))) ?? projects[0]
  const [base, projectBase] = [`${workspace.path}/settings`, `${workspace.path}/p/${project?.id}/settings`]
  if (!name) return <Redirect to={opened ? `${projectBase}/project` : `${base}/members`} replace />
  const current = [...(opened ? ofProject : []), ...ofWorkspace, ...ofAccount].find((it) => it.name === name)
  if (!current) return <NotFound />
  const group = (title: string, start: string, sections: typeof ofAccount) => (
    <div>
      <small className="truncate">{title}</small>
      {sections.map(
        (it) =>
          workspace.can(it.least) && (
            <Link
              key={it.name}
              className="nav-link"
              href={`${start}/${it.name}`}
              aria-current={it === current ? "page" : undefined}
              onPointerEnter={it.load}
            >
              {it.label}
            </Link>
          )
      )}
    </div>
  )
  return (
    <div className="settings">
      <nav aria-label="Settings">
        {group(workspace.name, base, ofWorkspace)}
        {group("You", base, ofAccount)}
        {project && group(`Project ${project.name}`, projectBase, ofProject)}
      </nav>
      {workspace.can(current.least) ? (
        <current.View />
      ) : (
        <Empty icon={Lock} title="Only admins see this" isPage>
          Ask an admin of {workspace.name} to change your role.
        </Empty>
      )}
    </div>
  )
}
