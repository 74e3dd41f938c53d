import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { download } from "./download.ts"

const withoutLink = (script: string) => script.replace(/\/\/# (sourceMappingURL|debugId)=\S+/g, "").trim()
/** Bundlers put a digest of the content in a name: eight or more characters that are not all lower-case letters. */
const hasDigest = (name: string) => /(^|[.-])(?![a-z_-]+\.)[\w-]{8,}\.(\w+\.)?[cm]?js$/.test(name)

/**
 * Finds in a folder the map of a script that an app served, by the longest end of its URL's path. A map of another build
 * would credit the wrong code, so the script must lie beside it with the same text, or else have a digest in its name.
 */
export const localMap = async (folder: string, url: URL, text: string) => {
  const parts = url.pathname.split("/").filter(Boolean)
  const read = (path: string) => download(pathToFileURL(path), {})
  for (const start of parts.keys()) {
    const path = join(folder, ...parts.slice(start))
    const map = await read(`${path}.map`)
    const twin = map && (await read(path))
    if (map && (twin ? withoutLink(twin.text) === withoutLink(text) : hasDigest(parts.at(-1) ?? "")))
      // The file's date is that of a download, and says nothing of the build.
      return { text: map.text, modifiedAtMs: undefined }
  }
  return undefined
}
