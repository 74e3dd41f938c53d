import { hash } from "node:crypto"
import * as Effect from "effect/Effect"
import { openModelKey } from "../../src/ai/modelKeys.ts"
import { migrations } from "../../src/database/migrations/index.ts"
import { systemPrincipal, useCases } from "../../src/index.ts"
import { openChannel } from "../../src/notification/channelRows.ts"
import { baselineOf } from "../../src/radar/baseline.ts"
import { lastPass } from "../../src/repair/lastPasses.ts"
import { unseal } from "../../src/vault/vaultRows.ts"

export const migrationDigests = Object.entries(migrations).map(([name, text]) => `${name} ${hash("sha256", text)}`)

/** Calls a route's use case, which decodes each row that it reads. */
export const callRoute = ({ workspaceId, route, input }) => {
  const [group, key] = route.split(".")
  return Effect.asVoid(useCases[group][key](systemPrincipal(workspaceId, "A reader"), input))
}

/** What no route shows. */
export const readHidden = (ids) =>
  Effect.all({
    secret: unseal(ids, "secret", ids.environmentId, "PIN"),
    role: unseal(ids, "role", ids.environmentId, "member"),
    modelKey: Effect.map(openModelKey(ids), ({ key }) => key),
    channel: openChannel(ids, ids.channelId),
    touches: Effect.map(lastPass(ids, { ...ids, id: ids.environmentId }, ids.testId), (it) => it.touches),
    baseline: Effect.map(baselineOf(ids, { ...ids, role: "" }).read(["/cart"]), (it) => it.get("/cart"))
  })
