import { api, type Journey } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { readVisits } from "../coverage/readVisits.ts"
import type { InWorkspace } from "../database/table.ts"
import { readEvidence, testsReaching } from "../map/readEvidence.ts"
import { projectRows } from "../project/projectRows.ts"
import { journeyRows } from "./journeyRows.ts"
import { judgeJourney } from "./judgeJourney.ts"

const coverageIn = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const evidence = yield* readEvidence(scope, projectId, null)
  const { visitorsOf } = yield* readVisits(scope, projectId, evidence)
  return (journey: Omit<Journey, "coverage">): Journey => ({
    ...journey,
    coverage: judgeJourney(journey.pages.map((page) => ({ page, visitors: testsReaching(evidence, visitorsOf(page)) })))
  })
})

const withCoverage = (scope: InWorkspace, journey: Omit<Journey, "coverage">) =>
  Effect.map(coverageIn(scope, journey.projectId), (judge) => judge(journey))

export const journeys = implement(api.journeys, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    const page = yield* journeyRows(principal).page(paging, [{ projectId }], { by: "name" })
    return { ...page, items: page.items.map(yield* coverageIn(principal, projectId)) }
  },
  *create(principal, input) {
    yield* projectRows(principal).get(input.projectId)
    return yield* withCoverage(principal, yield* journeyRows(principal).insert(input))
  },
  *get(principal, { journeyId }) {
    return yield* withCoverage(principal, yield* journeyRows(principal).get(journeyId))
  },
  *update(principal, { journeyId, ...changes }) {
    return yield* withCoverage(principal, yield* journeyRows(principal).update(journeyId, changes))
  },
  *remove(principal, { journeyId }) {
    yield* journeyRows(principal).remove(journeyId)
  }
})
