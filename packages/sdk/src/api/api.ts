import { environments } from "./groups/environments.ts"
import { projects } from "./groups/projects.ts"
import { tests } from "./groups/tests.ts"
import { tokens } from "./groups/tokens.ts"
import { roles, secrets } from "./groups/vault.ts"
import { nameRoutes, type Route } from "./Route.ts"

/** The contract of `/api/v1`. The server's routes, the client and the OpenAPI document are all made from it. */
export const api = nameRoutes({
  tokens,
  projects,
  environments,
  secrets,
  roles,
  tests
})
export type Api = typeof api

export const allRoutes: ReadonlyArray<Route> = Object.values(api).flatMap((group) => Object.values<Route>(group))
