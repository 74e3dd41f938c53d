import { readFileSync, statSync } from "node:fs"
import { join, posix } from "node:path"
import type { Job } from "@vera/core"

const settingsFile =
  /(^|\/)([^/]*\.config\.[^/]*|[tj]sconfig[^/]*\.json|package\.json|[^/]*[-.]lock(\.\w+)?|\.(env|\w+rc)[^/]*)$/
const envFiles = ["", ".local", ".development", ".development.local", ".test", ".production"].map((it) => `.env${it}`)

/** The files that a config imports, directly or not, as far as their names tell. */
const withImports = (root: string, files: ReadonlySet<string>, configs: ReadonlyArray<string>) => {
  const found = new Set(configs)
  const endings = ["", ...["ts", "js", "mts", "mjs", "cjs", "json"].flatMap((it) => [`.${it}`, `/index.${it}`])]
  for (const path of found) {
    if (!/\.[cm]?[jt]s$/.test(path) || !statSync(join(root, path), { throwIfNoEntry: false })) continue
    const imports = readFileSync(join(root, path), "utf8").matchAll(/(?:from|import|require)\s*\(?["'](\.[^"']*)["']/g)
    for (const [, name = ""] of imports) {
      const base = posix.join(posix.dirname(path), name.replace(/\.[cm]?js$/, ""))
      for (const ending of endings) if (files.has(base + ending)) found.add(base + ending)
    }
  }
  return [...found]
}

/**
 * Equal for two jobs when what was started for the first can serve the second: they run the same command in the same
 * environment, and no file that a dev server reads only as it starts has changed.
 */
export const standbyStamp = ({ root, files, suite, args, environment, trial }: Job): string => {
  const settings = [...files].filter((path) => settingsFile.test(path))
  const folders = settings.filter((path) => path.endsWith("package.json")).map((path) => posix.dirname(path))
  const ignored = folders.flatMap((folder) =>
    [...envFiles, "node_modules/.package-lock.json", "node_modules/.modules.yaml"].map((name) =>
      posix.join(folder, name)
    )
  )
  const times = [...withImports(root, files, settings), ...ignored].map((path) => [
    path,
    statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs
  ])
  return JSON.stringify([root, suite.config, args, environment, process.env, times, trial && [...trial]])
}
