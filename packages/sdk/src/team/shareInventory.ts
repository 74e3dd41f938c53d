import { FootprintStore } from "@vera/core"
import { Evidence, FileFootprintStore, takeInventory, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { ask } from "./ask.ts"
import type { Team } from "./Team.ts"

/** After a run on a clean checkout of the default branch, tells the coverage map what there is to cover. */
export const shareInventory = (team: Team, workspace: Workspace) =>
  Effect.gen(function* () {
    const { root, layer, snapshot, defaultBranch, isNarrowed } = workspace
    const { commit } = snapshot.tree
    if (layer !== null || isNarrowed || commit !== (defaultBranch?.commit ?? commit)) return
    yield* team.attempt("the coverage map was not updated", 60_000, ({ client, projectId }) =>
      Effect.gen(function* () {
        const { layers } = yield* (yield* FootprintStore).load
        const evidence = new Evidence(layers.filter(({ name }) => name === null))
        const inventory = { version: 1 as const, ...(yield* Effect.promise(() => takeInventory(workspace, evidence))) }
        yield* ask(client.coverage.putInventory({ projectId, commit, inventory }), 60_000)
        // The synced store would take the warnings that the run has yet to report.
      }).pipe(Effect.provide(FileFootprintStore(root)))
    )
  })
