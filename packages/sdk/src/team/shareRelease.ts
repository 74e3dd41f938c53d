import * as Effect from "effect/Effect"
import type { ReleaseServer } from "../release/checkRelease.ts"
import { ask } from "./ask.ts"
import type { Team } from "./Team.ts"

/** Reads the server's evidence, and leaves it the checkout's, so that it can judge the commit again later. */
export const shareRelease =
  (team: Team, onWarning?: (message: string) => void): ReleaseServer =>
  ({ commit, edits }, facts) =>
    Effect.gen(function* () {
      const { client, projectId } = yield* team.link
      const evidence = yield* ask(client.releases.evidence({ projectId, commit }))
      if (!edits)
        yield* team.attempt("the verdict was not uploaded", 30_000, () =>
          ask(client.releases.put({ projectId, commit, facts }))
        )
      for (const warning of team.takeWarnings()) onWarning?.(warning)
      return evidence
    })
