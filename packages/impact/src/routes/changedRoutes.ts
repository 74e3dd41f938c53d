import { uniqueBy } from "@vera/core/plain"
import { indexRoutes, type Route, type RouteProject } from "./indexRoutes.ts"
import type { RouteOutline } from "./RouteOutline.ts"

export type { Route, RouteOutline, RouteProject }

// Other code builds links from a route's parameter names, and fails when they change.
const parameters = (pattern = "") =>
  pattern
    .match(/\w+(?=>)|(?<=\{)\w+/g)
    ?.sort()
    .join()

/** The old and new routes of an edit that stays inside handlers and their route strings; undefined for any other. */
export const changedRoutes = (
  path: string,
  before: RouteOutline,
  after: RouteOutline,
  project: RouteProject
): Route[] | undefined => {
  if (before.rest !== after.rest) return undefined
  // With the rest unchanged, both outlines list the same bodies and routes in the same order.
  const edited = after.bodies.filter(({ hash }, i) => hash !== before.bodies[i]?.hash)
  const moved = [...after.routes.keys()].filter((i) => after.routes[i]?.pattern !== before.routes[i]?.pattern)
  if (edited.length + moved.length === 0) return []
  if (moved.some((i) => parameters(before.routes[i]?.pattern) !== parameters(after.routes[i]?.pattern)))
    return undefined

  const found = [before, after].flatMap((outline) => {
    // The handler of a moved route can be anywhere, so the route gets a stand-in that nothing else names.
    const standIns = moved.flatMap((i) => outline.routes[i] ?? []).map((route) => ({ ...route, handler: "#0-moved" }))
    const routesOfBody = indexRoutes(
      new Map(project.outlines).set(path, { ...outline, routes: [...outline.routes, ...standIns] })
    )
    return [...edited.map(({ name }) => name), ...(moved.length > 0 ? ["0-moved"] : [])].map((name) =>
      routesOfBody(path, name)
    )
  })
  return found.every(({ isComplete }) => isComplete) ? uniqueBy(found.flatMap(({ routes }) => routes)) : undefined
}
