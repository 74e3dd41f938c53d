import { api } from "@vera/sdk/api"
import { lazy, useEffect } from "react"
import { Redirect, Route, Switch, useRoute } from "wouter"
import { useAccount } from "../account/SignedIn.tsx"
import { useRead } from "../data/useRead.ts"
import { Boundary, NotFound } from "./Boundary.tsx"
import { useAddress } from "./Navigation.tsx"
import { CurrentProject, CurrentWorkspace, lastProjectKey, useWorkspace } from "./place.ts"
import { globalPages, type PageEntry, projectPages, workspacePages } from "./routes.ts"
import { Shell } from "./Shell.tsx"

const NoWorkspace = lazy(() => import("../account/NoWorkspace.tsx"))

const Routes = ({ base, pages }: { base: string; pages: Array<PageEntry> }) => (
  <Switch>
    {pages.map(({ path, View }) => (
      <Route key={path} path={base + path}>
        <View />
      </Route>
    ))}
    <Route>
      <NotFound />
    </Route>
  </Switch>
)

const InProject = ({ projectId }: { projectId: string }) => {
  const workspace = useWorkspace()
  const project = useRead(api.projects.get, { projectId })
  useEffect(() => localStorage.setItem(lastProjectKey(workspace.id), projectId), [workspace.id, projectId])
  return (
    <CurrentProject value={project}>
      <Routes base="/w/:workspaceId/p/:projectId" pages={projectPages} />
    </CurrentProject>
  )
}

/** Picks the workspace, project and page that the address names. */
export const Pages = () => {
  const { workspaces } = useAccount()
  const { pathname } = useAddress()
  const [, named] = useRoute("/w/:workspaceId/*?")
  const [, inProject] = useRoute("/w/:workspaceId/p/:projectId/*?")
  const wanted = named?.workspaceId ?? localStorage.getItem("vera.workspace")
  const workspace = workspaces.find(({ id }) => id === wanted) ?? workspaces[0]
  useEffect(() => workspace && localStorage.setItem("vera.workspace", workspace.id), [workspace])
  if (!workspace) return <NoWorkspace />
  if (pathname === "/") return <Redirect to={`/w/${workspace.id}`} replace />
  return (
    <CurrentWorkspace value={workspace} key={workspace.id}>
      <Shell projectId={inProject?.projectId}>
        <Boundary>
          {!named ? (
            <Routes base="" pages={globalPages} />
          ) : named.workspaceId !== workspace.id ? (
            <NotFound>You are not a member of this link's workspace. Ask one of its admins to invite you.</NotFound>
          ) : inProject ? (
            <InProject key={inProject.projectId} projectId={inProject.projectId} />
          ) : (
            <Routes base="/w/:workspaceId" pages={workspacePages} />
          )}
        </Boundary>
      </Shell>
    </CurrentWorkspace>
  )
}
