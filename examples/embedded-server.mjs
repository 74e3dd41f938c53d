// Vera's server inside a program of your own, with two adapters swapped:
//   node examples/embedded-server.mjs <data directory>
import { join } from "node:path"
import { makeApiClient } from "@vera/sdk/api"
import {
  bootstrap,
  DiskArtifactStore,
  Entitlements,
  Listener,
  systemPrincipal,
  useCases,
  VeraServer
} from "@vera/server"
import { Effect, Layer } from "effect"

const dataDir = process.argv[2] ?? "vera-data"

// Where your own billing would be asked.
const starter = { name: "starter", features: ["api-access"], limits: { projects: 2 }, isSelfServe: false }
const Billing = Layer.succeed(Entitlements, { plans: [starter], planOf: () => Effect.succeed(starter) })

const Server = VeraServer({
  port: 0,
  dataDir,
  logLevel: "warn",
  adapters: { entitlements: Billing, artifacts: DiskArtifactStore(join(dataDir, "videos")) }
})

const program = Effect.gen(function* () {
  const { workspaceId, token } = yield* bootstrap()

  // Called directly, a use case still checks rights and limits, and writes the audit log.
  const project = yield* useCases.projects.create(systemPrincipal(workspaceId, "provisioning"), { name: "Shop" })
  console.log(`Created ${project.name}`)

  const client = makeApiClient({ url: (yield* Listener).url, token })
  const refusal = yield* Effect.flip(client.projects.create({ name: "One too many" }))
  console.log(`Refused with ${refusal.code}`)
})

await Effect.runPromise(Effect.provide(program, Server))
