import { VeraError } from "@vera/core"
import { errorResult, type WorkResult } from "@vera/sdk/api"
import { makePerformer, type Perform, type PerformerOptions } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { type ProxyOptions, startProxy } from "../guard/startProxy.ts"

const mostRemembered = 200

/** A performer whose browsers and HTTP steps reach only what `check` allows, and whose failures say when that was why. */
export const guardedPerformer = Effect.fnUntraced(function* (check: ProxyOptions["check"], options: PerformerOptions) {
  const refusals = new Map<string, string>()
  const onRefusal = (url: URL, { message }: VeraError) => {
    if (refusals.size >= mostRemembered) refusals.clear()
    refusals.set(url.host, message)
  }
  const perform = yield* makePerformer({ ...options, proxy: yield* startProxy({ check, onRefusal }) })

  // Runs share the proxy, so a refusal is a run's own only if its failure names the host.
  const explain = (result: WorkResult): WorkResult => {
    if (result.status !== "failed" && result.status !== "error") return result
    const told = JSON.stringify([result.message, result.attempts.at(-1)?.failure])
    const [, why] = [...refusals].find(([host]) => told.includes(`//${host}`)) ?? []
    return why ? { ...result, code: "address_refused", message: `${why}\n${result.message ?? ""}` } : result
  }

  const guarded: Perform = Effect.fnUntraced(function* (lease, tools) {
    const { baseUrl } = lease.work.job.environment
    const refusal = baseUrl && (yield* Effect.promise(() => check(new URL(baseUrl)).catch((error: unknown) => error)))
    if (refusal instanceof VeraError) return errorResult(lease, refusal.code, refusal.message)
    return explain(yield* perform(lease, tools))
  })
  return guarded
})
