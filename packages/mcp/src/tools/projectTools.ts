import type { Environment } from "@vera/core"
import { allPages, api, Name, optional, RunTarget } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { paged, pageSize, some } from "../reply/Reply.ts"
import { tool } from "../Tool.ts"
import { cursor, inProject } from "./fields.ts"

const viewOf = ({ baseUrl, role, variables = {} }: Environment) => ({
  baseUrl,
  defaultRole: role,
  variables: some(Object.keys(variables))
})

export const projectTools = [
  tool("list_projects", "List the workspace's projects.", {
    kind: "read",
    input: { cursor },
    *onServer({ cursor }, team) {
      return paged("projects", yield* team.api.projects.list({ cursor, limit: pageSize }), ({ id, name }) => ({
        id,
        name
      }))
    }
  }),

  tool("list_environments", "List environments with their URLs and the names of their roles, variables and secrets.", {
    kind: "read",
    input: inProject,
    addsServer: true,
    *onServer(input, team) {
      const projectId = yield* team.projectId(input.projectId)
      const all = yield* allPages((paging) => team.api.environments.list({ projectId, ...paging }))
      const environments = all.map(({ name, isDefault, runTarget, settings, roles, secrets }) => ({
        name,
        isDefault,
        runTarget,
        ...viewOf(settings),
        roles,
        secrets: some(secrets)
      }))
      return { environments, next: all.length === 0 ? "Call create_environment." : undefined }
    },
    *inCheckout(_, checkout) {
      const { config } = yield* checkout.settings
      const environments = yield* Effect.forEach(Object.entries(config.environments ?? {}), ([name, it]) =>
        Effect.map(checkout.vera({ env: name }).role.list(), (roles) => ({
          name,
          ...viewOf(it),
          roles: roles.map((role) => role.name),
          secrets: some(it.secrets)
        }))
      )
      const next = "This checkout names none. Give run_scenario a baseUrl, or add one to .vera/config.json."
      return { environments, next: environments.length === 0 ? next : undefined }
    }
  }),

  tool("create_environment", 'Add an environment on the server. runTarget "agent" reaches localhost.', {
    kind: "add",
    input: { name: Name, baseUrl: Schema.String, ...optional({ runTarget: RunTarget }), ...inProject },
    *onServer({ name, baseUrl, runTarget = "server", ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const settings = { baseUrl }
      return yield* team.propose(
        api.environments.create,
        { projectId, name, runTarget, settings },
        { name, baseUrl, runTarget },
        ({ id, isDefault }) => ({
          status: "saved",
          id,
          name,
          isDefault,
          next: 'The user adds roles with "vera-agent role push".'
        })
      )
    }
  })
]
