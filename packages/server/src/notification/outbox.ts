import { type NotificationEvent, NotificationRule, SentNotification } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { atomically, Sql } from "../database/Database.ts"
import { type InWorkspace, table } from "../database/table.ts"
import { attemptDelivery } from "./attemptDelivery.ts"
import { channelRows } from "./channelRows.ts"
import { attemptTimeoutMs, Message, type Receipt } from "./Message.ts"

export const notificationRows = table("notifications", SentNotification, { noun: "notification" })
export const notificationRuleRows = table("notification_rules", NotificationRule, { noun: "notification rule" })

/** After each failed attempt, as Standard Webhooks advises. */
const retrySeconds = [5, 300, 1800, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * 3600)]

export type Draft = Omit<Message, "version">

/** The columns of a message that is yet to be sent. No user's text can add a line of its own. */
export const letterOf = (channelId: string, draft: Draft) => {
  const title = oneLine(draft.title, 250)
  const sections = draft.sections.map((it) => ({ ...it, lines: it.lines.map((line) => oneLine(line, 600)) }))
  return { channelId, type: draft.type, title, message: { ...draft, version: 1, title, sections } satisfies Message }
}

/** Queues a message once for each channel that has a rule for it. It goes when the caller's transaction commits. */
export const announce = Effect.fnUntraced(function* (
  scope: InWorkspace & { readonly projectId: string },
  event: NotificationEvent,
  draft: Draft
) {
  const sql = yield* Sql
  const channels = yield* channelRows(scope).all(
    { isEnabled: true },
    sql`id in (select channel_id from notification_rules
      where event = ${event} and is_enabled and (project_id is null or project_id = ${scope.projectId}))`
  )
  for (const { id } of channels) yield* notificationRows(scope).insert({ ...letterOf(id, draft), nextAt: new Date(0) })
})

const Claimed = Schema.Struct({
  ...SentNotification.pick("id", "channelId", "createdAt").fields,
  workspaceId: Schema.String,
  tries: Schema.Number,
  message: Message
})
type Claimed = typeof Claimed.Type

/** Logs an attempt, and settles what follows from it. */
export const recordReceipt = (letter: Omit<Claimed, "message" | "createdAt">, receipt: Receipt) =>
  atomically(function* () {
    const sql = yield* Sql
    const { fate, outcome, retryAfterSeconds = 0 } = receipt
    const usual = fate === "retry" ? retrySeconds[letter.tries - 1] : undefined
    const waitSeconds = usual === undefined ? null : Math.max(usual, Math.min(retryAfterSeconds, 86_400))
    const status = fate === "delivered" ? fate : waitSeconds === null ? "failed" : "pending"
    const problem = `It answered that it is gone (${outcome}).`
    if (fate === "gone") yield* channelRows(letter).updateAll({ isEnabled: false, problem }, { id: letter.channelId })
    yield* sql`
      update notifications set status = ${status}, next_at = now() + ${waitSeconds}::float8 * interval '1 second',
        attempts = attempts || ${JSON.stringify([{ at: new Date().toISOString(), outcome }])}::jsonb
      where id = ${letter.id}`
  })

const deliver = Effect.fnUntraced(function* (letter: Claimed) {
  const { isEnabled } = yield* channelRows(letter).get(letter.channelId)
  const off: Receipt = { fate: "refused", outcome: "The channel is turned off" }
  yield* recordReceipt(letter, isEnabled ? yield* attemptDelivery(letter, letter) : off)
})

/**
 * Sends the oldest message that is due of each channel, so once a second keeps to Slack's rate. Taking a message puts
 * its next turn past the attempt's end: no other process sends it meanwhile, and one that dies loses nothing.
 */
export const sendDue = Effect.gen(function* () {
  const sql = yield* Sql
  const rows = yield* sql`
    update notifications set tries = tries + 1, next_at = now() + ${3 * attemptTimeoutMs} * interval '1 millisecond'
    where id = any(array(
      select id from notifications where next_at <= now() and id in (
        select distinct on (channel_id) id from notifications where next_at <= now() order by channel_id, id)
      order by id limit 20 for no key update skip locked))
    returning id, workspace_id, channel_id, created_at, tries, message`
  yield* Effect.forEach(
    rows,
    (row) =>
      Effect.catchAllCause(Effect.flatMap(Schema.decodeUnknown(Claimed)(row), deliver), (cause) =>
        Effect.logWarning("a notification could not be sent", cause)
      ),
    { concurrency: "unbounded", discard: true }
  )
})
