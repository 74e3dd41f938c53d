import { posix } from "node:path"
import { closure } from "@vera/core/plain"
import { isScript, isUnitTest, isView } from "../fileKinds.ts"
import type { Impact } from "./Impact.ts"
import { onlyRenders } from "./onlyRenders.ts"
import type { Project } from "./Project.ts"
import { reachRoutes } from "./reachRoutes.ts"
import type { Change } from "./Sides.ts"

const conventional =
  /(^|\/)(\+[^/]+|(middleware|instrumentation|hooks)(\.\w+)?\.\w+)$|(^|\/)(routes|api|plugins|middleware|layouts|functions|public|static)\//
const entryName = /(^|\/)(main|index|app|server|client|entry[\w.-]*)\.\w+$/

/** Whether something may load a file for its place alone: so its name suggests, or its neighbours are loaded that way. */
const mayLoadByConvention = (project: Project, path: string): boolean => {
  const folder = posix.dirname(path)
  if (conventional.test(path) || project.isPrerendered(path) || project.evidence.knows("reads", `${folder}/`))
    return true
  if (project.graph.importersOf(path).some((edge) => edge.kind === "glob")) return true
  return project
    .filesIn(folder)
    .some((it) => it !== path && isScript(it) && !entryName.test(it) && project.isLoaded(it) && project.isOrphan(it))
}

/** Whether only release, lint and like scripts of a package.json run the file. */
const isChoreScript = ({ manifests }: Project, path: string, isChore: (script: string) => boolean) => {
  const names = [...manifests].flatMap(([folder, { scripts }]) =>
    Object.entries(scripts).flatMap(([name, { files }]) =>
      files.some((file) => posix.join(folder, file) === path) ? name : []
    )
  )
  return names.length > 0 && names.every(isChore)
}

/**
 * A change to a script that no footprint holds and no known code imports. Answers whether it can still be followed
 * like any other.
 */
export const reachStray = async (project: Project, change: Change, impact: Impact): Promise<boolean> => {
  const { path } = change
  const { evidence, graph } = project
  const users = [...closure([path], (it) => graph.loadersOf(it))].filter((it) => !isUnitTest(it))
  const roots = users.filter((it) => project.isOrphan(it))
  const isChore = await project.chores()
  if (roots.length > 0 && roots.every((root) => isChoreScript(project, root, isChore))) {
    impact.inert = "only maintenance scripts run it"
    return false
  }
  const isRecorded = evidence.subjects("browser").length > 0
  const isByConvention = users.some((it) => mayLoadByConvention(project, it))
  const isUnusedView = isRecorded && roots.length > 0 && roots.every((root) => isView(root) && !entryName.test(root))
  // The edits that add or remove its imports speak for a file that comes or goes.
  const comesOrGoes = (!change.before || !change.after) && !change.isWhole && users.length === 1
  if (!isByConvention && (isUnusedView || comesOrGoes)) return true
  const isEdited = change.before && change.after && roots.length > 0
  if (isEdited && project.isPrerendered(path) && roots.every((root) => onlyRenders(project, root))) return true
  if (await reachRoutes(project, change, impact)) return false
  const detail = !evidence.all
    ? "no test has a footprint yet"
    : comesOrGoes
      ? "a convention or a glob may load it"
      : isRecorded || !evidence.blind("browser")
        ? "no recorded page or server loads it, so it may run where Vera cannot see"
        : "no browser code was recorded: the app may lack source maps"
  impact.selectAll("blind", detail)
  return false
}
