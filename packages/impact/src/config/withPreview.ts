import { resolve } from "node:path"
import { Environment, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Home } from "./stepHomes.ts"

/** What a command line can lay over an environment, to test a deployment that the settings cannot know of. */
export interface Preview {
  /** Nothing is started to serve it. */
  readonly baseUrl?: string | undefined
  /** By header, the environment variable that holds its value. */
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** A folder, relative to `cwd`. */
  readonly sourceMaps?: string | undefined
}

export const withPreview = (
  environment: Environment,
  { baseUrl, headers, sourceMaps }: Preview,
  cwd = "."
): Effect.Effect<Environment, VeraError> => {
  const isElsewhere = baseUrl !== undefined && baseUrl !== environment.baseUrl
  if (!isElsewhere && !headers && !sourceMaps) return Effect.succeed(environment)
  const changed = {
    ...environment,
    ...(isElsewhere && { baseUrl, start: undefined, webServer: false }),
    ...(sourceMaps && { sourceMaps: resolve(cwd, sourceMaps) }),
    ...(headers && {
      headers: { ...environment.headers, ...headers },
      secrets: [...new Set([...(environment.secrets ?? []), ...Object.values(headers)])]
    })
  }
  return Schema.is(Environment)(changed)
    ? Effect.succeed(changed)
    : new VeraError({
        code: "usage",
        message: "The base URL must start with http:// or https://, and a header's name must be one word."
      })
}

export const previewHome = (home: Home, preview: Preview, cwd?: string): Effect.Effect<Home, VeraError> =>
  Effect.map(withPreview(home.environment, preview, cwd), (environment) => ({ ...home, environment }))
