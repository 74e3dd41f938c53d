import { posix } from "node:path"
import { isComponent, isScript } from "../fileKinds.ts"
import type { Project } from "../reach/Project.ts"
import { blankingPage, loadSite } from "./codeSites.ts"
import { type Edit, type Fault, type FaultKind, faultsAt } from "./Fault.ts"

export const wholeFile = (kind: FaultKind, edit: Edit, change: string): Fault => ({
  id: `${kind} ${edit.path} ${change}`,
  kind,
  path: edit.path,
  line: 1,
  change,
  edits: [edit]
})

/** Deletes a file that no import needs, or adds one beside it: one that it imports, or that a convention loads. */
export const fileFaults = (project: Project, path: string, text: string): Array<Fault> => {
  const { graph, outlines } = project
  const isNeeded = graph.importersOf(path).some(({ kind }) => kind !== "glob" && kind !== "mention")
  const deleted = isNeeded ? [] : [wholeFile("file", { path, text: null }, "it is deleted")]
  if (!isScript(path) || isComponent(path)) return deleted

  const { dir, name, ext } = posix.parse(path)
  const added = (file: string, content: string, change: string) =>
    outlines.snapshot.files.has(posix.join(dir, file))
      ? []
      : [wholeFile("file", { path: posix.join(dir, file), text: content }, change)]
  if (project.routeOf(path))
    return name === "page"
      ? [...deleted, ...added(`template${ext}`, "export default () => null\n", "it is added, and renders nothing")]
      : deleted
  if (!/^export /m.test(text)) return deleted

  const effect = `${blankingPage}\nexport {}\n`
  const imported = added(`${name}-fault.js`, effect, `it is added, blanks the page, and ${name}${ext} imports it`)
  const [importing] = faultsAt("file", path, text, loadSite(path, text, `import "./${name}-fault.js"`, ""))
  // Vite and webpack try `.js` before `.ts`, so an import with no extension now finds this file.
  const names = /^export default /m.test(text) ? ["*", "{ default }"] : ["*"]
  const shadow = names.map((it) => `export ${it} from "./${name}${ext}"\n`).join("") + effect
  return [
    ...deleted,
    ...imported.flatMap((it) => (importing ? { ...it, edits: [...it.edits, ...importing.edits] } : [])),
    ...(/^\.tsx?$/.test(ext)
      ? added(`${name}.js`, shadow, `it is added, shadows ${name}${ext}, and blanks the page`)
      : [])
  ]
}
