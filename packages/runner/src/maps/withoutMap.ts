import type { Gap } from "@vera/core"
import { maxSnippetLength, type Script } from "../channel/Message.ts"
import { bareUrl } from "../inside/traffic.ts"
import { codeFile, mapToItself } from "./applyMap.ts"
import { emptyScript, type MappedScript } from "./MappedScript.ts"
import { isSameText, type Repository, sourcePath } from "./Repository.ts"

/** Bundlers' own scripts, which hold none of the app's code. */
const toolingUrl = new RegExp(
  [
    "/@(vite|id|react-refresh|vite-plugin)|/node_modules/|/__vite|/__next|/_vercel/|/cdn-cgi/",
    String.raw`/_(build|ssg|clientMiddleware)Manifest\.js$|/_next/static/chunks/(webpack|polyfills|turbopack|react-refresh)[^/]*$`,
    String.raw`/(registerSW|workbox-\w+|ngsw-worker|mockServiceWorker)\.js$|\.hot-update\.js$|^(about|rsc|data):`,
    String.raw`^webpack(-internal)?://.*(/webpack/|/\(webpack\)|/external |/ignored\||\(ignored\))`
  ].join("|")
)

const isTooling = (path: string, text: string) =>
  toolingUrl.test(path) ||
  // Under an `eval` devtool, each module is a script of its own and the bundle only holds them.
  /\\n\/\/# sourceURL=webpack/.test(text) ||
  (/\/(runtime|manifest)[^/]*\.js$/.test(path) && /webpack|ChunkLoadError/.test(text)) ||
  (/precacheAndRoute\(/.test(text) && /workbox-\w+/.test(text))

/** Vite gives its preload helper and Rolldown's runtime no map when they get a chunk to themselves, under any name. */
const isHelperChunk = (path: string, text: string) =>
  text.length < 4000 &&
  /\bexport ?\{[^}]*\};?\s*$/.test(text) &&
  !/\bfrom ?["'`]/.test(text) &&
  (path.includes("/rolldown-runtime") || /vite:preloadError|__esModule|Symbol\.toStringTag/.test(text))

export const noMapGap = (script: Script): Gap => ({
  kind: "no-source-map",
  subject: bareUrl(script.url || script.ownerUrl)
})

/** Judges a script of the app's that has no usable source map. */
export const withoutMap = (script: Script, text: string, repository: Repository): MappedScript => {
  const gap = noMapGap(script)
  if (script.isInline) return { ...emptyScript, doubt: text.length > maxSnippetLength ? gap : undefined }
  // Libraries make workers from strings, and name the code that they evaluate.
  if (!/^(https?|file|webpack[\w-]*):/.test(script.url))
    return script.mapUrl && !toolingUrl.test(script.url) ? { ...emptyScript, gaps: [gap] } : emptyScript

  const origin = repository.resolve(script.url, text)
  if (origin.kind === "package") return { ...emptyScript, packages: [origin.name] }
  const paths = origin.kind === "own" ? origin.paths : []
  const equal = paths.filter((path) => isSameText(repository.read(path), text))
  if (equal.length > 0) return mapToItself(text, equal)
  // Dev servers wrap style sheets, data and images as modules.
  if (
    paths.length > 0 &&
    (!codeFile.test(sourcePath(script.url)) || /[?&](type=style|raw|url|worker)\b/.test(script.url))
  )
    return { ...emptyScript, sources: paths.map((path) => ({ path, text: undefined, emitted: () => [] })) }
  if (isTooling(bareUrl(script.url), text)) return emptyScript
  // A script that defines no function is generated settings or a list of imports.
  const isGenerated = !/\bfunction\b|=>|\)\s*\{/.test(text) || isHelperChunk(script.url, text)
  if (paths.length === 0 && isGenerated) return { ...emptyScript, doubt: gap }
  return { ...emptyScript, gaps: [gap] }
}
