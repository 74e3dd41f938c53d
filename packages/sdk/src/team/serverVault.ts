import { suggestNames, VeraError } from "@vera/core"
import { nearestHome, openHome } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import { sharedRoleFields } from "../api/groups/vault.ts"
import { projectVault } from "../role/projectVault.ts"
import type { VeraOptions } from "../Vera.ts"
import { ask } from "./ask.ts"
import { borrowEnvironment, serverEnvironment } from "./serverEnvironment.ts"
import { settingsOf } from "./settingsOf.ts"
import { Team } from "./Team.ts"

/** What one of a server's environments holds, by name. No value ever comes back. */
export interface VaultReport {
  readonly environment: string
  readonly baseUrl: string | null
  readonly secrets: ReadonlyArray<string>
  readonly roles: ReadonlyArray<string>
}

const open = (options: VeraOptions) =>
  Effect.gen(function* () {
    const { root, cwd, config } = yield* settingsOf(options.cwd)
    const team = new Team(config, options)
    yield* team.count
    const [link, names, { env }] = [yield* team.link, Object.keys(config.environments ?? {}), options]
    const borrowed = env === undefined || names.includes(env) ? undefined : yield* borrowEnvironment(link, env, names)
    const home = yield* openHome(root, nearestHome(root, cwd), borrowed ?? env)
    if (home.environmentName === undefined && names.length > 0)
      return yield* new VeraError({ code: "usage", message: `Name the environment with --env: ${names.join(", ")}.` })
    const remote = yield* serverEnvironment(link, home)
    const environmentId = remote.id
    const report = Effect.map(
      ask(link.client.environments.get({ environmentId })),
      ({ name, settings, secrets, roles }): VaultReport => ({
        environment: name,
        baseUrl: settings.baseUrl ?? null,
        secrets,
        roles
      })
    )
    return { root, home, remote, environmentId, client: link.client, report }
  })

const using = (
  options: VeraOptions,
  change: (opened: Effect.Effect.Success<ReturnType<typeof open>>) => Effect.Effect<unknown, VeraError>
): Effect.Effect<VaultReport, VeraError> =>
  Effect.scoped(Effect.flatMap(open(options), (opened) => Effect.zipRight(change(opened), opened.report)))

export const listVault = (options: VeraOptions) => using(options, () => Effect.void)

export const setSecret = (options: VeraOptions, name: string, value: string) =>
  using(options, ({ client, environmentId }) =>
    // The error of a value that the contract refuses must not repeat it.
    value.length > 0 && value.length <= 65_536
      ? ask(client.secrets.put({ environmentId, name, value }))
      : new VeraError({ code: "usage", message: "A secret has from 1 to 65,536 characters." })
  )

export const removeSecret = (options: VeraOptions, name: string) =>
  using(options, ({ client, environmentId }) => ask(client.secrets.remove({ environmentId, name })))

export const pushRole = (options: VeraOptions, given: string) =>
  using(options, ({ root, home, remote, client, environmentId }) =>
    Effect.gen(function* () {
      const [name, vault] = [given.normalize(), projectVault(root, home)]
      const role = yield* vault.role(name)
      if (!role) {
        const names = (yield* vault.roles).map((it) => it.name)
        const advice = suggestNames(name, names, `Make it with "vera-agent role capture ${name}".`)
        return yield* new VeraError({ code: "role_not_found", message: `There is no role "${name}" here. ${advice}` })
      }
      const origin = URL.parse(remote.settings.baseUrl ?? "")?.origin
      if (role.origin !== undefined && role.origin !== origin)
        return yield* new VeraError({
          code: "role_invalid",
          message: `"${name}" was captured at ${role.origin}, and the server's environment "${remote.name}" tests ${origin ?? "no URL"}. Capture it there, with --base-url.`
        })
      yield* ask(client.roles.put({ environmentId, name, ...Struct.pick(role, ...sharedRoleFields) }))
    })
  )
