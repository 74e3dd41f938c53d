// An agent with nothing around it: the shared loop, over HTTP.
import { HttpLeases, makePerformer, runWorker } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"

await makePerformer({ workers: 2 }).pipe(
  Effect.flatMap((perform) => runWorker({ perform, concurrency: 2 })),
  Effect.provide(HttpLeases({ url: process.env.VERA_API_URL, token: process.env.VERA_AGENT_TOKEN })),
  Effect.scoped,
  Effect.runPromise
)
