import { type Account, isAtLeast, type MemberRole, type Project } from "@vera/sdk/api"
import { createContext, use } from "react"

export const CurrentWorkspace = createContext<Account["workspaces"][number] | undefined>(undefined)
export const CurrentProject = createContext<Project | undefined>(undefined)

export const lastProjectKey = (workspaceId: string) => `vera.project.${workspaceId}`

/** `path` starts the links to its pages. */
export const useWorkspace = () => {
  const workspace = use(CurrentWorkspace)
  if (!workspace) throw new Error("This page is outside any workspace.")
  return { ...workspace, path: `/w/${workspace.id}`, can: (least: MemberRole) => isAtLeast(workspace.role, least) }
}

/** `path` starts the links to its pages. */
export const useProject = () => {
  const { path } = useWorkspace()
  const project = use(CurrentProject)
  if (!project) throw new Error("This page is outside any project.")
  return { ...project, projectId: project.id, path: `${path}/p/${project.id}` }
}
