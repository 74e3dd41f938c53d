import { randomUUID } from "node:crypto"
import * as Effect from "effect/Effect"
import type { Failure } from "./ToolError.ts"

/** How long a call that got no answer is remembered. A client gives up after a minute. */
export const resendSeconds = 120

/**
 * The calls whose answer has not reached their client. One that is made again meanwhile is a resend. Once a call is
 * answered, the same words ask for new work, as after a fix.
 */
export interface Unanswered {
  /** The key of the earlier call with this digest, or else a new one. */
  readonly enter: (digest: string) => Effect.Effect<{ readonly key: string; readonly isResent: boolean }, Failure>
  readonly leave: (digest: string, key: string) => Effect.Effect<void>
}

export const memoryUnanswered = (): Unanswered => {
  const calls = new Map<string, { key: string; atMs: number }>()
  return {
    enter: (digest) =>
      Effect.sync(() => {
        for (const [old, { atMs }] of calls) if (Date.now() - atMs > resendSeconds * 1000) calls.delete(old)
        const earlier = calls.get(digest)
        const key = earlier?.key ?? randomUUID()
        if (!earlier) calls.set(digest, { key, atMs: Date.now() })
        return { key, isResent: earlier !== undefined }
      }),
    leave: (digest, key) => Effect.sync(() => void (calls.get(digest)?.key === key && calls.delete(digest)))
  }
}
