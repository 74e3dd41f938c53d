import { isScript, isUnitTest, isView } from "../fileKinds.ts"
import { union } from "../map/Rows.ts"
import { routeFiles } from "../outline/analysers.ts"
import { fileIndex } from "../outline/fileIndex.ts"
import { changedRoutes, type Route } from "../routes/changedRoutes.ts"
import { matchesRoute } from "../routes/matchesRoute.ts"
import { routesOf } from "../routes/routesOf.ts"
import { Impact } from "./Impact.ts"
import type { Project } from "./Project.ts"
import { type Change, readSides } from "./Sides.ts"

const isPython = (path: string) => path.endsWith(".py")

/** The files of the same language as `path` that may declare or mount routes. */
const backEndOf = async (project: Project, path: string) => {
  const { outlines, evidence } = project
  const isBackEnd = (file: string) =>
    isPython(path) ? isPython(file) : isScript(file) && !isView(file) && !evidence.knows("browser", file)
  const index = await fileIndex(outlines.snapshot, {
    name: isPython(path) ? "python-routes" : "script-routes",
    paths: [...outlines.snapshot.files.keys()].filter((file) => isBackEnd(file) && !isUnitTest(file)),
    compute: async (file) => (await outlines.parse(routeFiles, file, await outlines.text(file))).outline
  })
  return { outlines: index.all() }
}

export const routesIn = async (project: Project, path: string) => routesOf(path, await backEndOf(project, path))

/** The routes whose handlers hold all of a change: none for one to comments alone, undefined if it is not so simple. */
export const editedRoutes = async (project: Project, change: Change): Promise<ReadonlyArray<Route> | undefined> => {
  const { path } = change
  const { before, after } = (await readSides(project.outlines, routeFiles, change, new Impact(path))) ?? {}
  if (!before || !after || before.rest !== after.rest) return undefined
  return changedRoutes(path, before, after, await backEndOf(project, path))
}

/** The route join, for a back end that was not recorded. Answers whether it could account for the change. */
export const reachRoutes = async (project: Project, change: Change, impact: Impact): Promise<boolean> => {
  const { evidence } = project
  const routes = await editedRoutes(project, change)
  if (!routes) return false
  if (routes.length === 0) impact.inert = "only comments or formatting changed"
  for (const { method, pattern } of routes) {
    impact.routes.add(pattern)
    const paths = evidence.subjects("requests").filter((path) => matchesRoute(pattern, path))
    // Frameworks answer HEAD with the handler for GET.
    const methods = method === "*" ? [""] : method === "GET" ? ["GET", "HEAD"] : [method]
    const rows = union(paths.flatMap((path) => methods.map((it) => evidence.used("requests", path, it))))
    impact.find(rows, "route", `requested ${method === "*" ? "" : `${method} `}${pattern}`)
  }
  // A route that no test requested may be called by another server, or under another name.
  if (routes.length > 0 && !impact.reaching) return false
  if (routes.length > 0) {
    const ranServerCode = union(evidence.subjects("server").map((file) => evidence.used("server", file)))
    impact.find(evidence.blind("requests"), "blind", "its requests were not all recorded")
    impact.find(ranServerCode & evidence.blind("server"), "blind", "its server may have called the changed route")
  }
  return true
}
