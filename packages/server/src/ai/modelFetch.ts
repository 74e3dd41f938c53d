import type { LookupFunction } from "node:net"
import * as Effect from "effect/Effect"
import { secondsUntil } from "../notification/post.ts"
import { isQuotaSpent } from "./Model.ts"

const maxReplyBytes = 4 * 2 ** 20
const maxRetryWaitSeconds = 30

/** The client libraries add headers from the process's variables, which are the operator's and not the workspace's. */
const sentHeaders = /^(accept|content-type|user-agent|anthropic-version|authorization|x-api-key|api-key)$/

/**
 * The `fetch` of a model's client. It connects only to what `lookup` gives, follows no redirect, bounds the reply, and
 * tells the client not to retry where waiting would be in vain or would take too long.
 */
export const modelFetch = Effect.fnUntraced(function* (key: string, lookup: LookupFunction | undefined) {
  const undici = yield* Effect.promise(() => import("undici"))
  const dispatcher = yield* Effect.acquireRelease(
    Effect.sync(() => new undici.Agent({ connect: { ...(lookup && { lookup }) }, maxResponseSize: maxReplyBytes })),
    (agent) => Effect.promise(() => agent.destroy())
  )
  const send: typeof fetch = async (url, { method, headers: given, body, signal } = {}) => {
    const isOwn = ([name, value]: [string, string]) =>
      sentHeaders.test(name) && (!/key|authorization/.test(name) || value.endsWith(key))
    const headers = [...new Headers(given)].filter(isOwn)
    const answer = await undici.fetch(`${url}`, {
      method,
      headers,
      body: `${body}`,
      signal,
      dispatcher,
      redirect: "manual"
    })
    const text = await answer.text()
    const told = new Headers([...answer.headers])
    const waitSeconds = Number(told.get("retry-after-ms")) / 1000 || (secondsUntil(told.get("retry-after") ?? "") ?? 0)
    if (!answer.ok && (isQuotaSpent(text) || waitSeconds > maxRetryWaitSeconds)) told.set("x-should-retry", "false")
    return new Response(text || null, { status: answer.status, headers: told })
  }
  return send
})
