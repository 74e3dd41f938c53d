import { posix } from "node:path"
import { type Rows, union } from "../map/Rows.ts"
import type { ModuleOutline } from "../source/ModuleOutline.ts"
import type { FileRoute } from "./fileRoutes.ts"
import type { Project } from "./Project.ts"

const rendering = ({ evidence }: Project, file: string): Rows =>
  union(evidence.members("server", file).map((name) => evidence.used("server", file, name)))

/** The footprints that a route's file may have helped to answer. */
export const visitorsOf = (project: Project, file: string, route: FileRoute): Rows => {
  const { evidence } = project
  const paths = evidence.subjects("requests").filter((path) => route.pattern.test(path))
  // After a rewrite or an action's redirect, a page is rendered in answer to another path.
  const isPageBelow = (it: string) => it.startsWith(`${posix.dirname(file)}/`) && project.routeOf(it)?.isLeaf
  const pages = route.isLeaf ? [] : evidence.subjects("server").filter(isPageBelow)
  return union([
    ...paths.map((path) => evidence.used("requests", path)),
    ...pages.map((page) => rendering(project, page))
  ])
}

/** The visitors that may have got what the file rendered at build time or for an earlier request, so ran none of it. */
export const servedPrerendered = (
  project: Project,
  file: string,
  route: FileRoute,
  exports: ModuleOutline["exports"] = {}
): Rows => {
  if (["generateStaticParams", "revalidate", "getStaticProps"].some((name) => name in exports))
    return visitorsOf(project, file, route)
  const rendered = rendering(project, file)
  // A page that was rendered for one request is rendered for each.
  return rendered && route.isLeaf ? 0n : visitorsOf(project, file, route) & ~rendered
}
