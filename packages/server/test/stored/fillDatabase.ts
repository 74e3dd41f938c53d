import { encodeMap } from "@vera/impact"
import { allRoutes } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { saveModelKey } from "../../src/ai/modelKeys.ts"
import { Sql } from "../../src/index.ts"
import { furnish, inWorkspace } from "../contract/furnish.ts"
import { sampleInput } from "../contract/sampleInput.ts"
import { newGarden, pageOf, paying } from "../morning/garden.ts"
import { callRoute, readHidden } from "./readBack.ts"

/** A workspace in which a test has passed, its page has changed, and a repair has been rejected. */
const tend = async (server, map) => {
  const garden = await newGarden(server)
  const { api, workspaceId, projectId, environmentId } = garden
  const testId = await garden.passing("Paie l’été 😀")
  const { id: issueId } = await api.issues.create({ projectId, title: "Cannot pay", description: "Nothing happens" })
  await api.issues.link({ issueId, testId })
  await api.runs.start({ testId })
  await garden.execute("passed")
  await api.radar.configure({ projectId, timezone: "Europe/Paris" })
  await garden.scan([pageOf("/cart", "pay")])
  const { id: scanId } = await garden.scan([pageOf("/cart", "checkout")])
  const { repairId } = await garden.prove()
  await api.repairs.reject({ repairId })
  await api.maps.merge({ projectId, content: new Blob([encodeMap(map)]) })
  await api.secrets.put({ environmentId, name: "PIN", value: "fixture-pin" })
  await api.roles.put({ environmentId, name: "member", login: { name: "Log in", steps: paying() } })
  const destination = { kind: "webhook", url: `${server.url}/healthz` }
  const { id: channelId } = await api.notifications.createChannel({ name: "Hook", destination })
  const model = { provider: "anthropic", model: "a-model", baseUrl: `${server.url}/model` }
  await server.run(saveModelKey(garden, model, "fixture-key"))
  const [{ id: changeId }] = await garden.changes()
  return { workspaceId, projectId, environmentId, testId, issueId, scanId, repairId, changeId, channelId }
}

/** Puts one of each noun into a running server. Resolves to the reads that work on them, and to what no route shows. */
export const fillDatabase = async (server, map) => {
  const ids = await tend(server, map)
  const reads = []
  for (const among of [ids, (await furnish(server)).ids])
    for (const route of allRoutes.filter((it) => it.method === "GET" && inWorkspace(it))) {
      // A backup holds no artifact.
      if (/artifact|screenshot/i.test(route.name)) continue
      const read = { workspaceId: among.workspaceId, route: route.name, input: sampleInput(route, among) }
      if (await server.run(Effect.isSuccess(Effect.sandbox(callRoute(read))))) reads.push(read)
    }
  return { reads, ids, hidden: await server.run(readHidden(ids)) }
}

/** Rows that a running server clears away by itself, so they are added once it has stopped. */
export const addFleetingRows = Effect.flatMap(Sql, (sql) =>
  sql.unsafe(`
    insert into one_time_links select 'fixture', id, now() from users limit 1;
    insert into rate_limits values ('fixture', 1, now());
    insert into discarded values (gen_random_uuid());
    insert into role_locks select id, workspace_id, 'member', gen_random_uuid(), gen_random_uuid() from environments limit 1;
    insert into idempotency_keys select workspace_id, 'fixture', 'digest', id from runs limit 1;
    insert into ended_suite_runs select workspace_id, id from suite_runs limit 1 on conflict do nothing`)
)
