import { readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

export const workspace = fileURLToPath(new URL("..", import.meta.url))
export const manifestOf = (folder) => JSON.parse(readFileSync(join(workspace, folder, "package.json"), "utf8"))

/** The packages that are published, each with its folder and manifest. */
export const published = manifestOf(".")
  .workspaces.map((folder) => ({ folder, manifest: manifestOf(folder) }))
  .filter(({ manifest }) => !manifest.private)
