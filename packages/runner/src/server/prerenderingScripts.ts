import { existsSync, statSync } from "node:fs"
import { join, posix } from "node:path"
import { pathToFileURL } from "node:url"
import type { Repository } from "../maps/Repository.ts"
import type { ServerScript } from "./LogEntry.ts"
import { prerenderedFile } from "./tooling.ts"

const readJson = <A>(repository: Repository, path: string): Partial<A> => JSON.parse(repository.read(path) ?? "{}")

/** The entry script of the page that Next.js rendered `route` from. */
const entryOf = (repository: Repository, folder: string, route: string) => {
  const build = posix.join(folder, "../..")
  const path = route === "index" ? "/" : `/${route}`
  type Prerendered = { routes: Record<string, { srcRoute: string | null }> }
  const page = readJson<Prerendered>(repository, `${build}/prerender-manifest.json`).routes?.[path]?.srcRoute ?? path
  if (folder.endsWith("/pages")) return `${folder}${page === "/" ? "/index" : page}.js`
  const pages = readJson<Record<string, string>>(repository, `${build}/app-path-routes-manifest.json`)
  return `${folder}${Object.keys(pages).find((name) => pages[name] === page)}.js`
}

/**
 * The scripts that Next.js ran, while building, to render the file at `path`; nothing when they cannot be found.
 * The server only sends that file, so its coverage says nothing of them.
 */
export const prerenderingScripts = (path: string, repository: Repository): Array<ServerScript> | undefined => {
  const [, folder = "", route = ""] = prerenderedFile.exec(path) ?? []
  const entry = entryOf(repository, folder, route)
  const { files } = readJson<{ files: Array<string> }>(repository, `${entry}.nft.json`)
  if (!files || repository.read(entry) === undefined) return undefined
  return [entry, ...files.map((file) => posix.join(posix.dirname(entry), file))]
    .filter((script) => script.endsWith(".js") && script.startsWith(`${posix.dirname(folder)}/`))
    .map((script) => {
      const file = join(repository.root, script)
      const url = pathToFileURL(file).href
      return {
        key: encodeURIComponent(url),
        url,
        text: repository.read(script) ?? "",
        mapUrl: existsSync(`${file}.map`) ? `${url}.map` : undefined,
        mapBase: file.replaceAll("\\", "/"),
        builtAtMs: statSync(file).mtimeMs,
        isMeasured: false
      }
    })
}
