import { allPages } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { notFound } from "../call/ToolError.ts"
import { isId, type Team } from "./Team.ts"

/** An issue by its id, or by its number in a project, as in `12` or `#12`. */
export const issueOf = (team: Team, project: string | undefined, wanted: string) =>
  Effect.gen(function* () {
    if (isId(wanted)) return yield* team.api.issues.get({ issueId: wanted })
    const projectId = yield* team.projectId(project)
    const all = yield* allPages((paging) => team.api.issues.list({ projectId, ...paging }))
    return (
      all.find(({ number }) => `${number}` === wanted.replace(/^#/, "")) ??
      (yield* notFound(`There is no issue "${wanted}".`))
    )
  })
