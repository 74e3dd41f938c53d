import { createHash } from "node:crypto"
import { existsSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { cacheFile } from "@vera/catalog"
import type { Job } from "@vera/core"
import * as Schema from "effect/Schema"
import type { EarlyServer, Startup } from "./Startup.ts"

const Memo = Schema.Struct({
  stamp: Schema.String,
  loaderOptions: Schema.optional(Schema.String),
  browser: Schema.optional(Schema.Struct({ command: Schema.String, args: Schema.Array(Schema.String) })),
  server: Schema.optional(
    Schema.Struct({
      command: Schema.String,
      cwd: Schema.String,
      url: Schema.String,
      env: Schema.Record({ key: Schema.String, value: Schema.String })
    })
  )
})

/** Servers that change nothing by starting, and that serve each file as it is at the time of the request. */
const liveServer =
  /^((npx|pnpm exec|pnpm|yarn) )?(vite( dev| serve| preview)?|(next|nuxt|nuxi|astro) dev|webpack serve|webpack-dev-server|react-scripts start)( -[\w./:= -]*)?$|^(npx )?(serve|http-server)( [\w./:= -]*)?$/

const readIfThere = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : "")

const isLive = ({ command, cwd }: EarlyServer): boolean => {
  const [, name, rest = ""] = /^(?:npm|pnpm|yarn)(?: run)? ([\w:-]+)(?: --(?= ))?(.*)$/.exec(command) ?? []
  try {
    const { scripts = {} } = name ? JSON.parse(readIfThere(join(cwd, "package.json"))) : {}
    return liveServer.test(name && scripts[name] && !scripts[`pre${name}`] ? scripts[name] + rest : command)
  } catch {
    return false
  }
}

const hash = (...texts: ReadonlyArray<string>) => createHash("sha1").update(texts.join("\0")).digest("hex")

/** Remembers how a config's Playwright starts, for as long as the config, its package and Playwright stay the same. */
export const startupMemo = ({ root, suite }: Job, cli: string) => {
  const file = cacheFile(root, `startup/${hash(suite.config)}.json`)
  const config = join(root, suite.config)
  const manifests = [dirname(config), root, dirname(cli)].map((folder) => join(folder, "package.json"))
  const stamp = hash(cli, config, ...[config, ...manifests].map(readIfThere))
  const vetted = ({ loaderOptions, server, browser }: Startup): Startup => ({
    browser,
    loaderOptions,
    server: server && isLive(server) ? server : undefined
  })
  return {
    read: (): Startup => {
      const memo = file.read(Memo)
      return memo?.stamp === stamp ? vetted(memo) : {}
    },
    write: (startup: Startup) => file.write({ stamp, ...vetted(startup) })
  }
}
