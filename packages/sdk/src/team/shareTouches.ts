import type { TestResult } from "@vera/core"
import type { Workspace } from "@vera/impact"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { mostPassesAtOnce } from "../api/groups/repairs.ts"
import { fileRepairStore } from "../repair/FileRepairStore.ts"
import { ask } from "./ask.ts"
import type { Team } from "./Team.ts"

/** Tells the radar what the default branch's tests touched here. */
export const shareTouches = (team: Team, { root, layer }: Workspace, uploaded: ReadonlyArray<TestResult>) =>
  Effect.gen(function* () {
    if (layer !== null) return
    const store = fileRepairStore(root)
    const passes = []
    for (const { id, status, url } of uploaded) {
      const [runId, touches] = [url?.split("/").at(-1), status === "passed" && (yield* store.touches(id))]
      if (runId && touches && touches.elements.length > 0) passes.push({ runId, touches })
    }
    for (const some of Arr.chunksOf(passes, mostPassesAtOnce))
      yield* team.attempt("the radar was not told what the tests touch", 60_000, ({ client, projectId }) =>
        ask(client.repairs.keepTouches({ projectId, passes: some }), 60_000)
      )
  })
