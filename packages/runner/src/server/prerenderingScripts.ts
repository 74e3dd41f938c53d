import { existsSync, statSync } from "node:fs"
import { join, posix } from "node:path"
import { pathToFileURL } from "node:url"
import type { Repository } from "../maps/Repository.ts"
import type { ServerScript } from "./LogEntry.ts"
import { prerenderedFile } from "./tooling.ts"

const readJson = <A>(repository: Repository, path: string): Partial<A> => JSON.parse(repository.read(path) ?? "{}")

/** The entry script of the page that Next.js rendered `route` from. */
const entryOf = (repository: Repository, build: string, router: string, route: string) => {
  const path = route === "index" ? "/" : `/${route}`
  type Prerendered = { routes: Record<string, { srcRoute: string | null }> }
  const page = readJson<Prerendered>(repository, `${build}/prerender-manifest.json`).routes?.[path]?.srcRoute ?? path
  if (/^pages$|\/PAGES\//.test(router)) return `${build}/server/pages${page === "/" ? "/index" : page}.js`
  const pages = readJson<Record<string, string>>(repository, `${build}/app-path-routes-manifest.json`)
  return `${build}/server/app${Object.keys(pages).find((name) => pages[name] === page)}.js`
}

/**
 * The scripts that Next.js ran, while building, to render the file at `path`; nothing when they cannot be found.
 * The server only sends that file, so its coverage says nothing of them.
 */
export const prerenderingScripts = (path: string, repository: Repository): Array<ServerScript> | undefined => {
  const [, build, router = "", route = ""] = prerenderedFile.exec(path) ?? []
  if (!build) return undefined
  const entry = entryOf(repository, build, router, route)
  const { files } = readJson<{ files: Array<string> }>(repository, `${entry}.nft.json`)
  if (!files || repository.read(entry) === undefined) return undefined
  return [entry, ...files.map((file) => posix.join(posix.dirname(entry), file))]
    .filter((script) => script.endsWith(".js") && script.startsWith(`${build}/server/`))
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
