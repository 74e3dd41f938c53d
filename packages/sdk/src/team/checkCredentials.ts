import type { VeraError } from "@vera/core"
import type { Config } from "@vera/impact"
import * as Effect from "effect/Effect"
import { shakeHands } from "../setup/login.ts"
import { ask } from "./ask.ts"
import type { Team } from "./Team.ts"

/** Proves the API token, the project and the agent token, so that a watch does not arm only to fail at a save. */
export const checkCredentials = (team: Team, config: Config): Effect.Effect<void, VeraError> =>
  Effect.gen(function* () {
    const { client, projectId } = yield* team.link
    yield* ask(client.projects.get({ projectId }))
    yield* shakeHands("agentToken", config)
  })
