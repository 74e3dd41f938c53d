import { posix } from "node:path"

/** In the order in which Playwright looks for them. */
const configNames = ["ts", "js", "mts", "mjs", "cts", "cjs"].map((extension) => `playwright.config.${extension}`)

/** The config that `playwright test` would use in each folder that has one. */
export const findConfigs = (files: Iterable<string>): Array<string> => {
  const byFolder = new Map<string, string>()
  const rank = (path: string) => configNames.indexOf(posix.basename(path))
  for (const path of files) {
    if (!path.includes("playwright.config.") || rank(path) < 0 || /(^|\/)node_modules\//.test(path)) continue
    const rival = byFolder.get(posix.dirname(path))
    if (!rival || rank(path) < rank(rival)) byFolder.set(posix.dirname(path), path)
  }
  return [...byFolder.values()].sort()
}
