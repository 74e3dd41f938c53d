import { partsOfTestId } from "@vera/core"
import { api, Id } from "@vera/sdk/api"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { pageOfList } from "../database/pageOfList.ts"
import { searchText } from "../database/search.ts"
import { projectRows } from "../project/projectRows.ts"
import { testSummaries } from "../test/testRows.ts"
import { entriesOf } from "./fileSpots.ts"
import { inventoryStamps, readCoverage } from "./readCoverage.ts"
import { gapsFirst, isReached } from "./Spot.ts"

const mostParts = 500

export const coverage = implement(api.coverage, {
  *map(principal, { projectId, kind, folder = "", search = "", ...paging }) {
    yield* projectRows(principal).get(projectId)
    const { spots, tallies, commit, cellOf } = yield* readCoverage(principal, projectId)
    const wanted = searchText(search.trim())
    const listed =
      kind === "files" && !wanted
        ? entriesOf(spots.files, folder).sort(gapsFirst)
        : spots[kind].filter(({ name }) => searchText(name).includes(wanted))
    return { ...(yield* pageOfList(listed, paging, (it) => cellOf(kind, it))), total: listed.length, tallies, commit }
  },
  *cell(principal, { projectId, kind, key, ...paging }) {
    const sql = yield* Sql
    yield* projectRows(principal).get(projectId)
    const { spots, testsOf, cellOf } = yield* readCoverage(principal, projectId)
    const spot = spots[kind].find((it) => it.key === key)
    const page = yield* pageOfList(spot ? [...testsOf(spot.reachers())].sort() : [], paging, (testKey) => testKey)
    const ids = page.items.filter(Schema.is(Id))
    const saved = ids.length > 0 ? yield* testSummaries(principal).all({ projectId }, sql.in("id", ids)) : []
    const parts = spot?.parts() ?? []
    return {
      cell: spot ? cellOf(kind, spot) : null,
      // A journey's pages keep their order.
      parts: (kind === "journeys" ? parts : parts.toSorted((a, b) => +isReached(a.reachers) - +isReached(b.reachers)))
        .slice(0, mostParts)
        .map(({ reachers, ...part }) => ({ ...part, tests: testsOf(reachers).size })),
      items: page.items.map((testKey) => {
        const name = saved.find(({ id }) => id === testKey)?.name
        const [file = null, ...titles] = name === undefined ? partsOfTestId(testKey) : []
        return { testKey, name: name ?? (titles.join(" › ") || testKey), file }
      }),
      nextCursor: page.nextCursor
    }
  },
  *putInventory(principal, { projectId, ...sent }) {
    yield* projectRows(principal).get(projectId)
    yield* inventoryStamps(principal).put({ projectId }, { ...sent, updatedAt: new Date() })
  }
})
