import { Environment } from "@vera/core"
import * as Schema from "effect/Schema"
import { Id, Instant, Name, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

/** Who runs an environment's tests: the server's own workers, or an enrolled agent. */
export const RunTarget = Schema.Literal("server", "agent")
export type RunTarget = typeof RunTarget.Type

/** As in `.vera/config.json`, but for `secrets`: on a server those are the ones that the environment holds. */
export const EnvironmentSettings = Environment.omit("secrets").annotations({ identifier: "EnvironmentSettings" })
export type EnvironmentSettings = typeof EnvironmentSettings.Type

const details = {
  runTarget: RunTarget,
  isDefault: Schema.Boolean.annotations({ description: "Used when a run names none. A project's first one is" })
}

export const ProjectEnvironment = Schema.Struct({
  id: Id,
  projectId: Id,
  name: Name,
  ...details,
  settings: EnvironmentSettings,
  secrets: Schema.Array(Schema.String).annotations({ description: "The names of its secrets" }),
  roles: Schema.Array(Schema.String).annotations({ description: "The names of its roles" }),
  createdAt: Instant
}).annotations({ identifier: "Environment" })
export type ProjectEnvironment = typeof ProjectEnvironment.Type

export const environments = {
  list: route("GET /projects/:projectId/environments", "List a project's environments by name", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(ProjectEnvironment)
  }),
  create: route("POST /projects/:projectId/environments", "Create an environment, by default run on the server", {
    access: "member",
    input: { projectId: Id, name: Name, settings: EnvironmentSettings, ...optional(details) },
    output: ProjectEnvironment
  }),
  get: route("GET /environments/:environmentId", "Read an environment", {
    access: "viewer",
    input: { environmentId: Id },
    output: ProjectEnvironment
  }),
  update: route(
    "PATCH /environments/:environmentId",
    "Change an environment. `settings` is replaced whole. Only a signed-in admin can send its secrets somewhere new",
    {
      access: "member",
      input: { environmentId: Id, ...optional({ name: Name, settings: EnvironmentSettings, ...details }) },
      output: ProjectEnvironment
    }
  ),
  remove: route("DELETE /environments/:environmentId", "Delete an environment with its roles and secrets", {
    access: "admin",
    input: { environmentId: Id }
  })
}
