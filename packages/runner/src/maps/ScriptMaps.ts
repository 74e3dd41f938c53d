import { headersFor, type OriginHeaders } from "@vera/core"
import type { Script } from "../channel/Message.ts"
import { bareUrl } from "../inside/traffic.ts"
import { applyMap } from "./applyMap.ts"
import { type Download, download } from "./download.ts"
import { localMap } from "./localMap.ts"
import { emptyScript, type MappedScript } from "./MappedScript.ts"
import { parseMap } from "./parseMap.ts"
import { type Repository, sourcePath } from "./Repository.ts"
import { Shapes } from "./Shapes.ts"
import { noMapGap, withoutMap } from "./withoutMap.ts"

/** The URL that the browser really loaded: evaluated code has only a name. */
const addressOf = ({ url, ownerUrl }: Script) =>
  URL.parse(/^(https?|file):/.test(url) ? url : ownerUrl.replace(/^blob:/, ""))

/** Where a script's map may be: where it says, or beside it when the build hides that. */
const mapUrlOf = (script: Script, address: URL | null) => {
  if (script.mapUrl?.startsWith("data:")) return URL.parse(script.mapUrl)
  const isPlain = !script.isInline && /^(https?|file):.*\.[cm]?js$/.test(bareUrl(script.url))
  const link = script.mapUrl ?? (isPlain ? `${bareUrl(script.url)}.map` : undefined)
  const url = link && address ? URL.parse(link, address.href) : null
  return url?.protocol === address?.protocol && url?.host === address?.host ? url : null
}

export interface MapAccess {
  /** An absolute path. Its maps come before those that the app serves. */
  readonly folder?: string | undefined
  readonly headers?: OriginHeaders | undefined
}

/** Fetches and decodes the map of each script of a run, once and while the tests go on. */
export class ScriptMaps {
  readonly shapes = new Shapes()
  private readonly access: MapAccess
  private readonly repository: Repository
  private readonly isApp: (origin: string) => boolean
  private readonly scripts = new Map<string, Promise<MappedScript>>()
  private readonly unread = new Map<string, Script>()
  private readonly downloads = new Set<Promise<unknown>>()

  constructor(repository: Repository, isApp: (origin: string) => boolean, access: MapAccess = {}) {
    this.access = access
    this.repository = repository
    this.isApp = isApp
  }

  add(script: Script): void {
    if (script.text === undefined) this.unread.set(script.key, script)
    else if (!this.scripts.has(script.key)) {
      const blind = () => ({ ...emptyScript, gaps: [noMapGap(script)] })
      this.scripts.set(script.key, this.map(script, script.text).catch(blind))
    }
  }

  /** Resolves when the app is no longer needed for the scripts so far. */
  async downloaded(): Promise<void> {
    await Promise.all(this.downloads)
  }

  private isForeign(script: Script) {
    const address = addressOf(script)
    return address?.protocol.startsWith("http") && !script.isFromVisited && !this.isApp(address.origin)
  }

  private async map(script: Script, text: string): Promise<MappedScript> {
    if (this.isForeign(script)) return { ...emptyScript, doubt: script.isInline ? undefined : noMapGap(script) }
    const address = addressOf(script)
    const { folder, headers } = this.access
    const local = folder && address && !script.isInline ? localMap(folder, address, text) : undefined
    const url = mapUrlOf(script, address) ?? (local && address)
    let found: Download | undefined
    if (url) {
      const served = () =>
        url === address ? undefined : download(url, { ...script.headers, ...headersFor(headers, url) })
      const downloading = Promise.resolve(local?.then((map) => map ?? served()) ?? served())
      this.downloads.add(downloading)
      found = await downloading
      this.downloads.delete(downloading)
      // A worker may be waiting to hear that the download is over.
      await new Promise(setImmediate)
    }
    const map = found && parseMap(found.text)
    if (!url || !map) return withoutMap(script, text, this.repository)
    const base = sourcePath(url.protocol === "data:" ? script.url : url.href)
    const mapped = applyMap(text, map, { repository: this.repository, base, builtAtMs: found?.modifiedAtMs })
    // Some tools write a map that names its sources and maps nothing to them.
    const isBlank =
      Reflect.get(map, "_encoded") === "" && mapped.sources.some(({ path }) => /\.[cm]?[jt]sx?$/.test(path))
    if (isBlank && /\bfunction\b|=>/.test(text)) return withoutMap(script, text, this.repository)
    return mapped.sources.length > 0 || script.isInline ? mapped : { ...mapped, doubt: noMapGap(script) }
  }

  async get(key: string): Promise<MappedScript> {
    const known = this.scripts.get(key)
    if (known) return known
    const script = this.unread.get(key)
    if (script && (script.isInline || this.isForeign(script))) return emptyScript
    return { ...emptyScript, gaps: [{ kind: "lost-page", subject: script ? noMapGap(script).subject : "a script" }] }
  }
}
