import { suggestNames, VeraError } from "@vera/core"
import type { Home, NamedEnvironment } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import { allPages } from "../api/client.ts"
import type { ProjectEnvironment } from "../api/groups/environments.ts"
import { ask } from "./ask.ts"
import type { Link } from "./Team.ts"

const listEnvironments = ({ client, projectId }: Link) =>
  ask(allPages((paging) => client.environments.list({ projectId, ...paging })))

const pick = (all: ReadonlyArray<ProjectEnvironment>, name: string | undefined) =>
  all.find((it) => (name === undefined ? it.isDefault || all.length === 1 : it.name === name))

/** The server's environment of the same name as a home's. If it has none, one is made from the repository's settings. */
export const serverEnvironment = (
  link: Link,
  { environment, environmentName }: Pick<Home, "environment" | "environmentName">
): Effect.Effect<ProjectEnvironment, VeraError> =>
  Effect.gen(function* () {
    const find = Effect.map(listEnvironments(link), (all) => pick(all, environmentName))
    const settings = Struct.omit(environment, "secrets", "start", "default", "webServer", "sourceMaps")
    const create = link.client.environments.create({
      projectId: link.projectId,
      name: environmentName ?? "default",
      settings
    })
    // Another job may make it at the same moment.
    return (
      (yield* find) ??
      (yield* Effect.catchAll(ask(create), (error) => Effect.flatMap(find, (it) => (it ? Effect.succeed(it) : error))))
    )
  })

/** A server's environment for a run on this machine, by name or its default. It brings no command and no secret. */
export const borrowEnvironment = (
  link: Link,
  name: string | undefined,
  localNames: ReadonlyArray<string> = []
): Effect.Effect<NamedEnvironment | undefined, VeraError> =>
  Effect.gen(function* () {
    const all = yield* listEnvironments(link)
    const found = pick(all, name)
    if (found) return { name: found.name, environment: Struct.omit(found.settings, "start") }
    if (name === undefined) return undefined
    const known = [...new Set([...localNames, ...all.map((it) => it.name)])]
    const advice = suggestNames(name, known, 'Add it under "environments" in .vera/config.json.')
    return yield* new VeraError({
      code: "environment_not_found",
      message: `There is no environment "${name}", here or on the server. ${advice}`
    })
  })
