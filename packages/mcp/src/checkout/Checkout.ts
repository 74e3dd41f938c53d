import { secretsOf } from "@vera/catalog"
import { type Environment, isLoopback } from "@vera/core"
import { ignoredEnvFiles } from "@vera/impact"
import { InProcessVera, type PageKeeper, settingsOf, Vera, type VeraOptions } from "@vera/sdk"
import * as Effect from "effect/Effect"
import { ToolError } from "../call/ToolError.ts"
import type { LocalRuns } from "./LocalRuns.ts"

/** Those of this process, of every environment and of the env files that git ignores. */
export const checkoutSecrets = Effect.fnUntraced(function* (cwd: string) {
  const { root, config } = yield* settingsOf(cwd)
  const secrets = Object.values(config.environments ?? {}).flatMap((it) => it.secrets ?? [])
  return secretsOf({ root, environment: { secrets }, envFiles: yield* ignoredEnvFiles(root) })
})

/** What one call of a tool in a developer's checkout works with. */
export class Checkout {
  constructor(
    readonly cwd: string,
    readonly runs: LocalRuns,
    readonly pages: PageKeeper,
    readonly secrets: ReturnType<typeof checkoutSecrets>
  ) {}

  readonly settings = Effect.suspend(() => settingsOf(this.cwd))

  vera(options: VeraOptions = {}): Vera["Type"] {
    return Effect.runSync(Effect.provide(Vera, InProcessVera({ ...options, cwd: this.cwd })))
  }

  /**
   * Secrets and logins follow the base URL, and a page can talk a model into naming any. So where there are some, it
   * must be on this machine or be an origin of the environment.
   */
  checkBaseUrl(baseUrl: string | undefined, name: string | undefined) {
    return Effect.gen(this, function* () {
      if (baseUrl === undefined || isLoopback(baseUrl)) return
      const { config } = yield* this.settings
      const all = Object.entries(config.environments ?? {}).flatMap(([key, it]) => ((name ?? key) === key ? it : []))
      const roles = yield* this.vera({ env: name }).role.list()
      const isOwn = (it: Environment) =>
        [it.baseUrl ?? "", ...(it.origins ?? [])].some((url) => URL.parse(url)?.origin === URL.parse(baseUrl)?.origin)
      const exposed = all.filter((it) => it.default !== false || name !== undefined)
      if (exposed.length > 0 && exposed.every(isOwn)) return
      if (roles.length === 0 && !exposed.some((it) => it.secrets?.length)) return
      const message = "The environment has roles or secrets, so baseUrl must be on this machine or among its origins."
      return yield* new ToolError({ code: "secret_refused", message })
    })
  }
}
