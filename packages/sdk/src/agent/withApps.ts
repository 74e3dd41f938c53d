import { secretsOf } from "@vera/catalog"
import type { Environment } from "@vera/core"
import { ignoredEnvFiles } from "@vera/impact"
import { startApp } from "@vera/runner"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as RcMap from "effect/RcMap"
import type * as Scope from "effect/Scope"
import { errorResult } from "../api/runs/Work.ts"
import type { Perform } from "../worker/executeLease.ts"

/** Runs an environment's `start` command in `root` before its tests, and keeps the app up while more of them come. */
export const withApps = (root: string, perform: Perform): Effect.Effect<Perform, never, Scope.Scope> =>
  Effect.gen(function* () {
    const apps = yield* RcMap.make({
      idleTimeToLive: "10 seconds",
      lookup: ({ variables, ...rest }: Pick<Environment, "start" | "baseUrl"> & { readonly variables: string }) => {
        const environment: Environment = { ...rest, variables: JSON.parse(variables) }
        const env = { ...process.env, ...environment.variables, VERA_TOKEN: undefined, VERA_AGENT_TOKEN: undefined }
        return Effect.flatMap(ignoredEnvFiles(root), (envFiles) =>
          startApp({ root, environment }, env, secretsOf({ root, environment, envFiles }))
        )
      }
    })
    return (lease, tools) => {
      const { start, baseUrl, variables = {} } = lease.work.job.environment
      if (!start) return perform(lease, tools)
      return Effect.matchEffect(
        RcMap.get(apps, Data.struct({ start, baseUrl, variables: JSON.stringify(variables) })),
        {
          onSuccess: () => perform(lease, tools),
          onFailure: ({ code, message }) => Effect.succeed(errorResult(lease, code, message))
        }
      )
    }
  })
