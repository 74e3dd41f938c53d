import { findDefaultBranch } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { ApiClient } from "../api/client.ts"
import type { Project } from "../api/groups/projects.ts"
import { oneLine } from "../report/printable.ts"
import { ask } from "../team/ask.ts"

/**
 * Only runs of a project's default branch count for its health and notifications. A project that has yet to run
 * anything, and still has the name that it got by default, takes the repository's. Any other difference is a warning.
 */
export const agreeOnBranch = (client: ApiClient, { id: projectId, defaultBranch: theirs }: Project, root: string) =>
  Effect.gen(function* () {
    const ours = (yield* Effect.orElseSucceed(findDefaultBranch(root), () => undefined))?.name ?? theirs
    if (ours === theirs) return []
    const isUnused = theirs === "main" && !(yield* ask(client.history.summary({ projectId }))).hasRuns
    if (isUnused && (yield* Effect.isSuccess(ask(client.projects.update({ projectId, defaultBranch: ours })))))
      return []
    return [
      `The repository's default branch is ${oneLine(ours)}, but only runs of ${theirs} count for the project's health and notifications. Change that in the project's settings on the server.`
    ]
  })
