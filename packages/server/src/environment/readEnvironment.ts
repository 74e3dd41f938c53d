import type { Environment } from "@vera/core"
import { Id, ProjectEnvironment, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"

const namesIn = (table: string) =>
  `select coalesce(jsonb_agg(name order by name), '[]') from ${table} where environment_id = environments.id`

export const environmentRows = table("environments", ProjectEnvironment, {
  noun: "environment",
  computed: { secrets: namesIn("secrets"), roles: namesIn("roles") }
})

/** A project's environment by name or id, or else its default one. */
export const readEnvironment = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string, nameOrId?: string) {
  const key =
    nameOrId === undefined ? { isDefault: true } : Schema.is(Id)(nameOrId) ? { id: nameOrId } : { name: nameOrId }
  const found = yield* environmentRows(scope).find({ projectId, ...key })
  if (found) return found
  yield* projectRows(scope).get(projectId)
  const all = yield* environmentRows(scope).all({ projectId })
  if (nameOrId === undefined && all.length === 1 && all[0]) return all[0]
  const advice = all.length > 0 ? `Name one of: ${all.map(({ name }) => name).join(", ")}.` : "Create one first."
  const which = nameOrId === undefined ? "default environment" : `environment "${nameOrId}"`
  return yield* refuse("environment_not_found", `The project has no ${which}. ${advice}`)
})

/** What a job runs with. */
export const jobEnvironment = ({ settings, secrets }: ProjectEnvironment): Environment => ({ ...settings, secrets })
