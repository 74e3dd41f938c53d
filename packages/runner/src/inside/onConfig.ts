import { isLoopback } from "@vera/core/plain"
import { onAssign } from "./onAssign.ts"

export interface WebServer {
  readonly command: string
  readonly cwd?: string
  readonly env?: object
  readonly wait?: object
  readonly gracefulShutdown?: object
  reuseExistingServer?: boolean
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
  webServers?: ReadonlyArray<WebServer>
  readonly plugins?: ReadonlyArray<{ readonly factory?: { readonly _options?: WebServer; setup: () => Promise<void> } }>
  readonly _internal?: Config
}

export interface Configured {
  readonly webServers: ReadonlyArray<WebServer>
  readonly baseUrls: ReadonlyArray<string>
  readonly webServerUrls: ReadonlyArray<string>
}

const isUrl = (value: unknown): value is string => typeof value === "string" && URL.canParse(value)

/** Gives every project the environment's base URL as soon as the config is loaded, then calls `loaded`. */
export const onConfig = (loaded: (configured: Configured) => void): void =>
  onAssign<Config>(
    "_config",
    (value) => Array.isArray(value.projects),
    (config) => {
      const uses = config.projects.flatMap((project) => (project.project ?? project).use ?? [])
      if (process.env.VERA_BASE_URL) for (const use of uses) use.baseURL = process.env.VERA_BASE_URL
      const internals = Object.getOwnPropertySymbols(config).map((symbol): Config => Reflect.get(config, symbol))
      const forms = [config, config._internal, ...internals]
      // Once Playwright has made a plugin of each server, only the plugin's copy counts.
      const plugins = forms.flatMap((it) => it?.plugins ?? [])
      const copies = plugins.flatMap(({ factory }) => (factory?._options?.command ? factory._options : []))
      let webServers = copies.length > 0 ? copies : forms.flatMap((it) => it?.webServers ?? [])
      const urlOf = ({ url, port }: WebServer) => url ?? `http://localhost:${port}`
      const { hostname = "", port } = URL.parse(process.env.VERA_BASE_URL ?? "") ?? {}
      const isLocal = isLoopback(hostname)
      if (
        process.env.VERA_NO_WEB_SERVER &&
        !(isLocal && webServers.some((it) => URL.parse(urlOf(it))?.port === port))
      ) {
        webServers = []
        for (const form of forms) if (form?.webServers) form.webServers = []
        for (const { factory } of plugins) if (factory?._options?.command) factory.setup = async () => {}
      }
      // The environment's `start` has taken this port, and Playwright would refuse to share it.
      const served = URL.parse(process.env.VERA_SERVED_URL ?? "")
      for (const server of webServers)
        if (served?.port && URL.parse(urlOf(server))?.port === served.port) server.reuseExistingServer = true
      loaded({
        webServers,
        baseUrls: uses.map((use) => use.baseURL).filter(isUrl),
        webServerUrls: webServers.map(urlOf).filter(isUrl)
      })
    }
  )
