import * as Effect from "effect/Effect"
import { ArtifactStore } from "../../src/artifacts/ArtifactStore.ts"
import { newId } from "../../src/database/table.ts"
import { changeStates } from "../../src/radar/radarRows.ts"
import { repairRows } from "../../src/repair/repairRows.ts"

/** Adds a change and a repair, which only a browser's work makes and no route does. */
export const withMorning = async (workspace) => {
  const { server, ids } = workspace
  const { workspaceId, projectId, environmentId, testId } = ids
  const picture = { key: `${workspaceId}/${projectId}/runs/${newId()}/picture`, type: "image/png", width: 1, height: 1 }
  await server.run(Effect.flatMap(ArtifactStore, (store) => store.put(picture.key, new Blob(["picture"]))))
  const words = Object.fromEntries(["key", "cause", "pattern", "address", "title", "summary"].map((it) => [it, "x"]))
  const lists = { elements: [], testsAtRisk: [], testCount: 0, rulesAtRisk: [] }
  const change = { projectId, environmentId, role: "", kind: "removed", beforePicture: picture, ...words, ...lists }
  const repair = { projectId, environmentId, testId, testKey: testId, name: "x", basis: "x", isAutomatic: false }
  ids.scanId = ids.radarScanId
  ids.changeId = (await server.run(changeStates(ids).insert(change))).id
  ids.repairId = (await server.run(repairRows(ids).insert({ ...repair, status: "staged" }))).id
  return workspace
}
