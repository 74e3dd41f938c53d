import { once } from "node:events"
import { createServer } from "node:http"
import { json } from "node:stream/consumers"
import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import { expect, it, onTestFinished, vi } from "vitest"
import { Team } from "../src/team/Team.ts"
import { uploadResults } from "../src/team/uploadResults.ts"

it("sends the same upload again when a server that was there vanishes under it, and warns if it is refused", async () => {
  const keys = []
  const server = createServer(async (request, response) => {
    if (keys.push((await json(request)).idempotencyKey) === 1) return request.socket.destroy()
    response.writeHead(403).end(JSON.stringify({ code: "forbidden", message: "Not yours." }))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  vi.stubEnv("VERA_API_URL", `http://127.0.0.1:${server.address().port}`)
  vi.stubEnv("VERA_TOKEN", "vera_token")
  onTestFinished(() => void vi.unstubAllEnvs())
  const team = new Team({}, { project: "00000000-0000-4000-8000-000000000000" })
  await runToPromise(team.attempt("nothing", 1000, () => Effect.void))

  const results = [{ id: "playwright:a", name: "a", file: "a", status: "passed", durationMs: 1, variants: [] }]
  expect(await runToPromise(uploadResults(team, results, {}))).toEqual(results)
  expect(keys).toEqual([expect.any(String), keys[0]])
  expect(team.takeWarnings()).toEqual([expect.stringMatching(/^The history was not uploaded.*Not yours/)])
})
