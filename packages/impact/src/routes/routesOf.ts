import { uniqueBy } from "@vera/core/plain"
import { indexRoutes, type Route, type RouteProject } from "./indexRoutes.ts"

/** The routes whose handlers are in the file, which `project` must include. One with an unknown mount has no prefix. */
export const routesOf = (path: string, project: RouteProject): Route[] => {
  const routesOfBody = indexRoutes(project.outlines)
  return uniqueBy((project.outlines.get(path)?.bodies ?? []).flatMap(({ name }) => routesOfBody(path, name).routes))
}
