import { fileURLToPath } from "node:url"
import { repositoryPath } from "@vera/catalog/inside"
import type { Execution } from "@vera/core"
import { applyMap } from "../maps/applyMap.ts"
import { download } from "../maps/download.ts"
import { emptyScript, type MappedScript } from "../maps/MappedScript.ts"
import { parseMap } from "../maps/parseMap.ts"
import type { Repository } from "../maps/Repository.ts"
import { Shapes, scriptOf } from "../maps/Shapes.ts"
import { withoutMap } from "../maps/withoutMap.ts"
import type { ServerScript } from "./LogEntry.ts"
import { toolConfig } from "./tooling.ts"

/** What Next.js generates around the app's chunks. */
const nextGlue = /\/server\/.*(manifest|runtime)[^/]*\.js$|\/server\/(.*\/)?(\[externals\]|vendor-chunks\/)/

/** Folders such as `.next`, where some scripts are made from generated sources alone. */
const frameworkOutput = /(^|\/)\.\w[^/]*\/|^webpack-internal:/

/** Of a tool's bundled configuration, only the other files that went into it. */
const withoutConfig = (script: MappedScript): MappedScript => ({
  ...emptyScript,
  sources: script.sources.filter(({ path }) => !toolConfig.test(path)),
  executions: (shape) => script.executions(shape).filter(({ source }) => !toolConfig.test(source.path))
})

/** Maps the scripts of all of a run's servers to the repository, each once. */
export class ServerScripts {
  readonly shapes = new Shapes()
  private readonly repository: Repository
  private readonly mapping = new Map<string, Promise<unknown>>()
  private readonly mapped = new Map<string, MappedScript>()

  constructor(repository: Repository) {
    this.repository = repository
  }

  add(script: ServerScript): void {
    const { key, url } = script
    if (this.mapping.has(key)) return
    const subject = url.startsWith("file:") ? repositoryPath(this.repository.root, fileURLToPath(url)) : url
    const blind: MappedScript = { ...emptyScript, gaps: [{ kind: "no-source-map", subject }] }
    const mapping = this.map(script, subject)
      .catch(() => undefined)
      .then((mapped = blind) => {
        this.mapped.set(key, toolConfig.test(subject) ? withoutConfig(mapped) : mapped)
      })
    this.mapping.set(key, mapping)
  }

  private async map({ key, url, text, mapUrl, mapBase, builtAtMs }: ServerScript, path: string) {
    const { repository } = this
    const found = mapUrl ? await download(new URL(mapUrl), {}) : undefined
    const map = found && parseMap(found.text)
    if (map) {
      // A loader maps a file to itself, and may misname it: tsx says `.ts` for `.mts`.
      if (map.sources.length === 1 && /\.[cm]?tsx?$/.test(path))
        Object.assign(map, { sources: [mapBase], sourceRoot: "" })
      const mapped = applyMap(text, map, { repository, base: mapBase, builtAtMs })
      const isLost = map.sources.length > 0 && mapped.sources.length + mapped.packages.length === 0
      return isLost && !frameworkOutput.test(path) ? undefined : mapped
    }
    if (path.includes(".next/") && nextGlue.test(path)) return emptyScript
    const script = { key, url, text, mapUrl, ownerUrl: url, isInline: false, isFromVisited: false, headers: {} }
    const mapped = withoutMap(script, text, repository)
    // Unlike a page's, a server's script without functions is the app's own: compiled constants look like that.
    return mapped.gaps.length > 0 || (mapped.doubt && !path.includes(".next/")) ? undefined : mapped
  }

  /** The methods below know a script once this has resolved. */
  async settled(): Promise<void> {
    await Promise.all(this.mapping.values())
  }

  get(key: string): MappedScript {
    return this.mapped.get(key) ?? emptyScript
  }

  executionsOf(fact: string): ReadonlyArray<Execution> {
    return this.shapes.executionsOf(fact, this.get(scriptOf(fact)))
  }
}
