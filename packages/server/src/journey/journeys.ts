import { union } from "@vera/impact/maps"
import { api, Id, Journey } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { readEvidence, testsIn } from "../map/readEvidence.ts"
import { projectRows } from "../project/projectRows.ts"
import { isVisitOf, judgeJourney } from "./judgeJourney.ts"

const journeyRows = table("journeys", Journey.omit("coverage"), { noun: "journey" })
const testPages = table("tests", Schema.Struct({ id: Id, pages: Schema.Array(Schema.String) }), { noun: "test" })

/** A repository's tests are judged by the default branch's footprints, and saved ones by their steps. */
const coverageIn = Effect.fnUntraced(function* (scope: InWorkspace, projectId: string) {
  const evidence = yield* readEvidence(scope, projectId, null)
  const requested = evidence.subjects("requests")
  const saved = yield* testPages(scope).all({ projectId })
  const visitorsOf = (page: string) => {
    const isVisit = isVisitOf(page)
    const rows = union(requested.filter(isVisit).map((path) => evidence.used("requests", path, "GET")))
    return new Set([...testsIn(evidence, rows), ...saved.flatMap(({ id, pages }) => (pages.some(isVisit) ? id : []))])
  }
  return (journey: Omit<Journey, "coverage">): Journey => ({
    ...journey,
    coverage: judgeJourney(journey.pages, visitorsOf)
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
