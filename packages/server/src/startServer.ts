import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { Listener } from "./http/Listener.ts"
import type { Services } from "./Services.ts"
import { type ServerOptions, VeraServer } from "./VeraServer.ts"
import { type Bootstrapped, bootstrap } from "./workspace/bootstrap.ts"

export interface RunningServer {
  readonly url: string
  readonly bootstrap: (names?: Parameters<typeof bootstrap>[0]) => Promise<Bootstrapped>
  /** Runs a use case, or any effect that needs the server's services. */
  readonly run: <A, E>(effect: Effect.Effect<A, E, Services>) => Promise<A>
  readonly close: () => Promise<void>
}

/** `VeraServer` for callers who do not use Effect. It rejects with a `VeraError`. */
export const startServer = async (options?: ServerOptions): Promise<RunningServer> => {
  const runtime = ManagedRuntime.make(VeraServer(options))
  const run = <A, E>(effect: Effect.Effect<A, E, Services>) => runToPromise(Effect.provide(effect, runtime))
  const { url } = await run(Listener)
  return { url, run, bootstrap: (names) => run(bootstrap(names)), close: () => runtime.dispose() }
}
