import { api } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { discardArtifacts } from "../artifacts/sweepArtifacts.ts"
import { checkLimit } from "../plans/checkLimit.ts"
import { projectRows } from "./projectRows.ts"

export const projects = implement(api.projects, {
  *list(principal, paging) {
    return yield* projectRows(principal).page(paging, [], { by: "name" })
  },
  *create(principal, input) {
    yield* checkLimit(principal, "projects", projectRows(principal).count())
    return yield* projectRows(principal).insert(input)
  },
  *get(principal, { projectId }) {
    return yield* projectRows(principal).get(projectId)
  },
  *update(principal, { projectId, ...changes }) {
    return yield* projectRows(principal).update(projectId, changes)
  },
  *remove(principal, { projectId }) {
    yield* projectRows(principal).remove(projectId)
    yield* discardArtifacts(projectId)
  }
})
