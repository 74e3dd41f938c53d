// Only the server can open its embedded database, so while it runs, commands hand it their tasks. It takes them on a
// loopback port of their own, from whoever can read the secret that it leaves in the data directory.
import { once } from "node:events"
import { readFileSync, rmSync, writeFileSync } from "node:fs"
import { createServer, type IncomingMessage, request } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { ErrorCode, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as FiberSet from "effect/FiberSet"
import * as Schema from "effect/Schema"
import { hashOf, newCredential } from "../access/credential.ts"
import type { Sql } from "../database/Database.ts"
import { Settings } from "../settings/Settings.ts"
import { failureOf } from "./runCommand.ts"
import { runTask, type Task } from "./tasks.ts"

const fileIn = (dataDir: string) => join(dataDir, "control.json")

export const takeTasks = Effect.gen(function* () {
  const file = fileIn((yield* Settings).dataDir)
  const secret = newCredential("vera_control_")
  const fork = yield* FiberSet.makeRuntime<Sql | Settings>()
  const server = createServer((incoming, response) => {
    if (hashOf(incoming.headers.authorization ?? "") !== secret.hash) return void response.writeHead(401).end()
    fork(
      Effect.flatMap(
        Effect.promise(() => json(incoming)),
        runTask
      ).pipe(
        Effect.matchCause({
          onSuccess: (result) => ({ result }),
          onFailure: (cause) => ({ failure: failureOf(cause) })
        }),
        Effect.map((answer) => response.end(JSON.stringify(answer)))
      )
    )
  })
  yield* Effect.acquireRelease(
    Effect.promise(() => once(server.listen(0, "127.0.0.1"), "listening")),
    () =>
      Effect.sync(() => {
        rmSync(file, { force: true })
        server.close().closeAllConnections()
      })
  )
  const { port } = server.address() as AddressInfo
  writeFileSync(file, JSON.stringify({ port, secret: secret.value }), { mode: 0o600 })
})

const Answer = Schema.Union(
  Schema.Struct({ result: Schema.Object }),
  Schema.Struct({ failure: Schema.Struct({ code: ErrorCode, message: Schema.String }) })
)

/** Fails with `ifAbsent` when no server takes the task. */
export const handOver = (dataDir: string, task: Task, ifAbsent: VeraError): Effect.Effect<object, VeraError> =>
  Effect.tryPromise({
    // Not with fetch, which would give up on a long backup.
    try: async (signal) => {
      const { port, secret } = JSON.parse(readFileSync(fileIn(dataDir), "utf8"))
      const sent = request({
        host: "127.0.0.1",
        port,
        method: "POST",
        headers: { authorization: secret },
        signal,
        agent: false
      })
      const [response]: Array<IncomingMessage> = await once(sent.end(JSON.stringify(task)), "response")
      return Schema.decodeUnknownSync(Answer)(response && (await json(response)))
    },
    catch: () => ifAbsent
  }).pipe(
    Effect.flatMap((answer) => ("result" in answer ? Effect.succeed(answer.result) : new VeraError(answer.failure)))
  )
