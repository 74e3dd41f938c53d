import { api } from "@vera/sdk/api"
import { Redirect } from "wouter"
import { useRead } from "../data/useRead.ts"
import { lastProjectKey, useWorkspace } from "../shell/place.ts"

/** A workspace opens on the project that was open last. */
export default function Start() {
  const { id: workspaceId, path } = useWorkspace()
  const { items } = useRead(api.projects.list, { limit: 200 })
  const project = items.find(({ id }) => id === localStorage.getItem(lastProjectKey(workspaceId))) ?? items[0]
  return <Redirect to={project ? `${path}/p/${project.id}` : `${path}/new-project`} replace />
}
