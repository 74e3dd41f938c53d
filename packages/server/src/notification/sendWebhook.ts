import { randomBytes } from "node:crypto"
import { Webhook } from "standardwebhooks"
import type { ChannelSecrets } from "./channelRows.ts"
import { type Envelope, plainText, type Receipt } from "./Message.ts"
import { type Line, post } from "./post.ts"

export const newSigningSecret = () => `whsec_${randomBytes(32).toString("base64")}`

/** As Standard Webhooks has it. The receiver's answer is not kept, since it may quote the address. */
export const sendWebhook = async (
  url: string,
  keys: ChannelSecrets["keys"],
  envelope: Envelope,
  line: Line
): Promise<Receipt> => {
  const { id, createdAt, message } = envelope
  const body = JSON.stringify({
    type: message.type,
    timestamp: createdAt,
    data: { title: message.title, text: plainText(envelope), ...message.data }
  })
  const now = new Date()
  const headers = {
    "webhook-id": id,
    "webhook-timestamp": `${Math.floor(now.getTime() / 1000)}`,
    "webhook-signature": keys
      .filter(({ untilMs }) => untilMs === undefined || untilMs > now.getTime())
      .map(({ secret }) => new Webhook(secret).sign(id, now, body))
      .join(" ")
  }
  const { status, retryAfterSeconds } = await post(url, body, headers, line)
  const outcome = `HTTP ${status}${status >= 300 && status < 400 ? ": redirects are not followed" : ""}`
  if (status >= 200 && status < 300) return { fate: "delivered", outcome }
  return { fate: status === 410 ? "gone" : "retry", outcome, retryAfterSeconds }
}
