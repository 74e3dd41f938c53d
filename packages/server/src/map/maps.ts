import { api, bytesOf, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { atomically, Sql } from "../database/Database.ts"
import { pageOfList } from "../database/pageOfList.ts"
import { searchText } from "../database/search.ts"
import { projectRows } from "../project/projectRows.ts"
import { mergeLayer } from "./mergeLayer.ts"
import { layerFiles, layerRows, readEvidence, testsIn } from "./readEvidence.ts"

const mostBranches = 200

// One merge at a time bounds their memory, and spares the shards of one run from undoing each other's work.
const merging = Effect.unsafeMakeSemaphore(1)

export const maps = implement(api.maps, {
  *list(principal, { projectId, ...paging }) {
    yield* projectRows(principal).get(projectId)
    return yield* layerRows(principal).page(paging, [{ projectId }])
  },
  *download(principal, { projectId, branch = null }) {
    const { file } = yield* layerFiles(principal).get({ projectId, branch })
    return new File([file], "map.json.gz", { type: "application/gzip" })
  },
  *merge(principal, { projectId, branch = null, content }) {
    const sql = yield* Sql
    const rows = layerRows(principal)
    yield* projectRows(principal).get(projectId)
    const upload = yield* Effect.tryPromise({
      try: () => bytesOf(content),
      catch: () => refuse("invalid_request", "The upload broke off.")
    })
    // No lock is held while the thread works. If another process has merged meanwhile, this starts again from its result.
    const attempt = Effect.gen(function* () {
      const stored = yield* layerFiles(principal).find({ projectId, branch })
      const merged = yield* mergeLayer({ stored: stored?.file, upload })
      return yield* atomically(function* () {
        yield* projectRows(principal).lock(projectId)
        const current = yield* rows.find({ projectId, branch })
        if (current?.id !== stored?.id || current?.revision !== stored?.revision) return undefined
        const revision = (stored?.revision ?? 0) + 1
        const layer = yield* rows.put({ projectId, branch }, { ...merged, revision, updatedAt: new Date() })
        yield* rows.removeAll(sql`id in (
          select id from maps where project_id = ${projectId} and branch is not null
          order by updated_at desc offset ${mostBranches})`)
        return layer
      })
    })
    for (;;) {
      const layer = yield* merging.withPermits(1)(attempt)
      if (layer) return layer
    }
  },
  *remove(principal, { projectId, branch = null }) {
    yield* layerRows(principal).remove({ projectId, branch })
  },
  *coverage(principal, { projectId, branch = null, channel, search = "", ...paging }) {
    yield* projectRows(principal).get(projectId)
    const evidence = yield* readEvidence(principal, projectId, branch)
    const subjects = evidence.subjects(channel).filter((it) => searchText(it).includes(searchText(search)))
    return yield* pageOfList(subjects.sort(), paging, (subject) => ({
      subject,
      tests: testsIn(evidence, evidence.used(channel, subject)).size
    }))
  },
  *reachers(principal, { projectId, branch = null, channel, subject, ...paging }) {
    yield* projectRows(principal).get(projectId)
    const evidence = yield* readEvidence(principal, projectId, branch)
    // The evidence is shared, and remembers every subject that it is asked about.
    const rows = evidence.knows(channel, subject) ? evidence.used(channel, subject) : 0n
    return yield* pageOfList([...testsIn(evidence, rows)].sort(), paging, (testKey) => ({ testKey }))
  }
})
