import { api } from "@vera/sdk/api"
import { useRead } from "../data/useRead.ts"
import { useProject } from "../shell/place.ts"

/** The project's environments, the default one first. */
export const useEnvironments = () =>
  useRead(api.environments.list, { projectId: useProject().id, limit: 200 }).items.toSorted(
    (one, other) => Number(other.isDefault) - Number(one.isDefault)
  )
