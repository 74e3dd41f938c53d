// Where step files lie. `folder` is the repository path of the folder that holds `.vera`, and is empty for the root.
import { existsSync, readdirSync, statSync } from "node:fs"
import { join, posix } from "node:path"

export type StepFileKind = "tests" | "groups" | "roles"

const extensions = ["json", "jsonc", "yaml", "yml"]
const extension = /\.(jsonc?|ya?ml)$/i

export const stepFolder = (folder: string, kind: StepFileKind): string => posix.join(folder, ".vera", kind)

/** For a test, group or role: the folder that holds its `.vera`, and which it is. */
export const placeOfStepFile = (path: string) => {
  const [, folder = "", kind] = /^(?:(.*?)\/)?\.vera\/(tests|groups|roles)\//.exec(path) ?? []
  return kind && extension.test(path) ? { folder, kind } : undefined
}

/** The folder of a step suite; undefined for a Playwright suite. */
export const folderOfSuite = ({ config }: { readonly config: string }): string | undefined =>
  /^(?:(.*)\/)?\.vera\/tests$/.exec(config)?.map((it) => it ?? "")[1]

export const withoutExtension = (path: string): string => path.replace(extension, "")

/** Every file that could hold a shared group or a role of this name. */
export const candidateFiles = (folder: string, kind: StepFileKind, name: string): Array<string> =>
  extensions.map((it) => `${stepFolder(folder, kind)}/${name}.${it}`)

const filesBelow = (root: string, folder: string): Array<string> =>
  readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    const isLinked = entry.isSymbolicLink() && existsSync(join(root, path))
    if ((isLinked ? statSync(join(root, path)) : entry).isDirectory()) return filesBelow(root, path)
    return extension.test(path) && !entry.name.startsWith(".") ? path : []
  })

/** Read from the disk, so that a file that git ignores is not passed over. Editors' hidden files are. */
export const stepFilesIn = (root: string, folder: string, kind: StepFileKind): Array<string> =>
  existsSync(join(root, stepFolder(folder, kind))) ? filesBelow(root, stepFolder(folder, kind)).sort() : []
