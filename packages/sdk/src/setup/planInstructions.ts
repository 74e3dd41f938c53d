import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs"
import { join } from "node:path"
import { isOwnPath, repositoryPath } from "@vera/catalog"
import { withInstructions } from "./withInstructions.ts"

export interface PlannedFile {
  readonly path: string
  readonly content: Buffer
  readonly mode?: number
}

/**
 * Puts Vera's section in `AGENTS.md`, and in a `CLAUDE.md` that does not import it. It makes no `CLAUDE.md`, since one
 * would hide `AGENTS.md` from Claude Code. Files are read as bytes, so the user's text survives in any encoding.
 */
export const planInstructions = (root: string, folder: string, hasServer: boolean) => {
  const files = new Map<string, PlannedFile>()
  const warnings: Array<string> = []
  for (const name of ["AGENTS.md", "CLAUDE.md"]) {
    const given = join(root, folder, name)
    const isThere = lstatSync(given, { throwIfNoEntry: false }) !== undefined
    if (!isThere && name === "CLAUDE.md") continue
    const path = existsSync(given) ? realpathSync.native(given) : given
    if (files.has(path)) continue
    const leave = (why: string) => warnings.push(`${name} is left as it is, since ${why}.`)
    if (isThere && !(lstatSync(path).isFile() && isOwnPath(repositoryPath(root, path)) && /\.md$/i.test(path))) {
      leave("it is no Markdown file of this repository")
      continue
    }
    const before = isThere ? readFileSync(path, "latin1") : ""
    if (name === "CLAUDE.md" && /(^|\s|\xBF)@(\.\/)?AGENTS\.md\b/.test(before) && !before.includes("<!-- vera:"))
      continue
    const after = withInstructions(before, hasServer)
    if (before.includes("\0")) leave("it is not UTF-8 text")
    else if (after === undefined) leave("its vera:start and vera:end markers do not pair up")
    else files.set(path, { path, content: Buffer.from(after, "latin1") })
  }
  return { files: [...files.values()], warnings }
}
