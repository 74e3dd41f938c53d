import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import type { InWorkspace } from "../database/table.ts"
import { currentGuard } from "../guard/currentGuard.ts"
import { Listener } from "../http/Listener.ts"
import { openChannel } from "./channelRows.ts"
import { attemptTimeoutMs, type Envelope, type Receipt } from "./Message.ts"
import { portOf, sendEmail } from "./sendEmail.ts"
import { sendSlack } from "./sendSlack.ts"
import { sendWebhook } from "./sendWebhook.ts"

/** Only an error's code is told, since its message may hold the address. */
const receiptFor = (error: unknown): Receipt => {
  if (error instanceof VeraError && error.code === "address_refused")
    return {
      fate: "refused",
      outcome: "This server does not connect to private addresses. Its operator can add the host to VERA_ALLOW_PRIVATE."
    }
  const { code = "an unknown error" } = Object(error)
  return { fate: "retry", outcome: `The connection failed with ${code}` }
}

/** Sends a message to a channel once, through the address guard. */
export const attemptDelivery = Effect.fnUntraced(function* (
  scope: InWorkspace,
  { channelId, ...letter }: Omit<Envelope, "workspaceUrl"> & { readonly channelId: string }
) {
  const { destination, keys } = yield* openChannel(scope, channelId)
  const guard = yield* currentGuard
  const envelope = { ...letter, workspaceUrl: `${(yield* Listener).publicUrl}/w/${scope.workspaceId}` }
  const send = async (signal: AbortSignal) => {
    const url = destination.kind === "email" ? `http://${destination.host}:${portOf(destination)}` : destination.url
    const line = { signal, lookup: (await guard?.(new URL(url)))?.lookup }
    if (destination.kind === "email") return sendEmail(destination, envelope, line)
    return destination.kind === "slack" ? sendSlack(url, envelope, line) : sendWebhook(url, keys, envelope, line)
  }
  return yield* Effect.timeoutTo(
    Effect.promise((signal) => send(signal).catch(receiptFor)),
    {
      duration: attemptTimeoutMs,
      onSuccess: (receipt) => receipt,
      onTimeout: (): Receipt => ({ fate: "retry", outcome: `No answer in ${attemptTimeoutMs / 1000} seconds` })
    }
  )
})
