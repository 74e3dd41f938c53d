import { onAssign } from "./onAssign.ts"

interface WebServer {
  readonly url?: string
  readonly port?: number
}

interface Project {
  readonly use?: { baseURL?: unknown }
  /** From 1.33 on, the public project sits inside an internal one. */
  readonly project?: Project
}

/** Playwright's loaded config, in its public or its internal form. */
interface Config {
  readonly projects: ReadonlyArray<Project>
  readonly webServers?: ReadonlyArray<WebServer>
  readonly _internal?: { readonly webServers?: ReadonlyArray<WebServer> }
}

export interface ConfiguredUrls {
  readonly baseUrls: ReadonlyArray<string>
  readonly webServerUrls: ReadonlyArray<string>
}

const isUrl = (value: unknown): value is string => typeof value === "string" && URL.canParse(value)

/** Gives every project the environment's base URL as soon as the config is loaded, then calls `loaded`. */
export const onConfig = (loaded: (urls: ConfiguredUrls) => void): void =>
  onAssign<Config>(
    "_config",
    (value) => Array.isArray(value.projects),
    (config) => {
      const uses = config.projects.flatMap((project) => (project.project ?? project).use ?? [])
      if (process.env.VERA_BASE_URL) for (const use of uses) use.baseURL = process.env.VERA_BASE_URL
      const internals = Object.getOwnPropertySymbols(config).map((symbol): Config => Reflect.get(config, symbol))
      const webServers = [config, config._internal, ...internals].flatMap((it) => it?.webServers ?? [])
      loaded({
        baseUrls: uses.map((use) => use.baseURL).filter(isUrl),
        webServerUrls: webServers.map(({ url, port }) => url ?? `http://localhost:${port}`).filter(isUrl)
      })
    }
  )
