import type { Chooser } from "@vera/radar/repair"
import * as Effect from "effect/Effect"
import { ask } from "../team/ask.ts"
import type { Team } from "../team/Team.ts"

const timeoutMs = 180_000

/** Asks the workspace's model. Without a key it chooses nothing, and any other failure is a warning. */
export const modelChooser =
  (team: Team): Chooser =>
  (question) =>
    team.attempt("no model was asked about a lost element", timeoutMs, ({ client, projectId }) => {
      const choosing = client.ai.choose({ projectId, ...question }).pipe(
        Effect.map(({ xpath }) => question.options.findIndex((it) => it.xpath === xpath)),
        Effect.catchIf(
          ({ code }) => code === "ai_key_required",
          () => Effect.succeed(-1)
        )
      )
      return Effect.map(ask(choosing, timeoutMs), (index) => (index < 0 ? undefined : index))
    })
