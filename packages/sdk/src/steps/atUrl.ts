import { Environment, VeraError } from "@vera/core"
import type { Home } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

/** A home whose app runs at another URL, where its `start` command would not serve it. */
export const atUrl = (home: Home, baseUrl: string | undefined): Effect.Effect<Home, VeraError> => {
  if (baseUrl === undefined || baseUrl === home.environment.baseUrl) return Effect.succeed(home)
  const environment = { ...home.environment, baseUrl, start: undefined }
  return Schema.is(Environment)(environment)
    ? Effect.succeed({ ...home, environment })
    : new VeraError({ code: "usage", message: "The base URL must start with http:// or https://." })
}
