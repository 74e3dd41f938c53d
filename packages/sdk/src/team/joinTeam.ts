import type { VeraError } from "@vera/core"
import type { Config, WorkspaceOptions } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { localPorts } from "../localPorts.ts"
import type { VeraOptions } from "../Vera.ts"
import { hasServer } from "./hasServer.ts"
import { settingsOf } from "./settingsOf.ts"
import type { Team } from "./Team.ts"
import type { Sharing } from "./teamPorts.ts"

const teamwork = Effect.promise(() => import("./index.ts"))

/** One use case's way to a server. Where the settings name none, it loads nothing and changes nothing. */
export const joinTeam = (options: VeraOptions, local: typeof localPorts, sharing: Sharing) => {
  let team: Team | undefined
  const open = (config: Config) =>
    Effect.map(teamwork, (loaded) => {
      team ??= new loaded.Team(config, options)
      return { ...loaded, team }
    })

  const ports: typeof localPorts = (checkout, ...rest) => {
    const { config } = checkout.settings
    if (!hasServer(config)) return local(checkout, ...rest)
    const shared = Layer.unwrapEffect(Effect.map(open(config), (it) => it.teamPorts(it.team, checkout, sharing)))
    return Layer.provideMerge(shared, local(checkout, ...rest))
  }

  /** The options, with the server's environment if only the server has the one that they name. */
  const resolved: Effect.Effect<WorkspaceOptions, VeraError> = Effect.gen(function* () {
    if (options.env === undefined) return options
    const { config } = yield* settingsOf(options.cwd)
    const names = Object.keys(config.environments ?? {})
    if (!hasServer(config) || names.includes(options.env)) return options
    const { team, borrowEnvironment } = yield* open(config)
    return { ...options, env: yield* borrowEnvironment(yield* team.link, options.env, names) }
  })

  return { open, ports, resolved }
}
