import { api, type ChannelDestination, type NotificationRule, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { newId } from "../database/table.ts"
import { projectRows } from "../project/projectRows.ts"
import { attemptDelivery } from "./attemptDelivery.ts"
import { channelRows, openChannel, sealChannel } from "./channelRows.ts"
import { letterOf, notificationRows, notificationRuleRows, recordReceipt } from "./outbox.ts"
import { readDigest } from "./readDigest.ts"
import { nextDigest } from "./sendDigests.ts"
import { newSigningSecret } from "./sendWebhook.ts"

const overlapMs = 86_400_000

const checkDestination = (destination: ChannelDestination) => {
  if (destination.kind !== "email") return Effect.void
  if ((destination.user === undefined) !== (destination.password === undefined))
    return refuse("invalid_request", "destination: give both a user and a password, or neither.")
  return destination.security === "none" && destination.password !== undefined
    ? refuse("invalid_request", 'destination: a password is never sent in clear. Set security to "starttls" or "tls".')
    : Effect.void
}

/** The columns that say when a rule fires. The timing of a digest that is off is checked all the same. */
const timingOf = (rule: Pick<NotificationRule, "event" | "time" | "timezone" | "isEnabled">) => {
  const { event, isEnabled } = rule
  if (event !== "digest") return Effect.succeed({ isEnabled })
  const timing = { time: rule.time ?? "08:00", timezone: rule.timezone ?? "UTC" }
  return Effect.map(nextDigest(timing, new Date()), (at) => ({ ...timing, isEnabled, nextAt: isEnabled ? at : null }))
}

export const notifications = implement(api.notifications, {
  *channels(principal, paging) {
    return yield* channelRows(principal).page(paging, [], { by: "name" })
  },
  *createChannel(principal, { name, destination, isEnabled = true }) {
    yield* checkDestination(destination)
    const id = newId()
    const keys = destination.kind === "webhook" ? [{ secret: newSigningSecret() }] : []
    const sealed = yield* sealChannel(id, { version: 1, destination, keys })
    const channel = yield* channelRows(principal).insert({ ...sealed, id, name, isEnabled })
    return { ...channel, signingSecret: keys[0]?.secret ?? null }
  },
  *updateChannel(principal, { channelId, destination, ...changes }) {
    const { kind } = yield* channelRows(principal).lock(channelId)
    if (destination) {
      if (destination.kind !== kind)
        return yield* refuse("invalid_request", `This is a ${kind} channel, and stays one. Add another channel.`)
      yield* checkDestination(destination)
      const secrets = yield* openChannel(principal, channelId)
      yield* channelRows(principal).update(channelId, yield* sealChannel(channelId, { ...secrets, destination }))
    }
    return yield* channelRows(principal).update(channelId, { ...changes, ...(changes.isEnabled && { problem: null }) })
  },
  *rotateSecret(principal, { channelId }) {
    yield* channelRows(principal).lock(channelId)
    const secrets = yield* openChannel(principal, channelId)
    const [current] = secrets.keys
    if (!current) return yield* refuse("conflict", "Only a webhook has a signing secret.")
    const signingSecret = newSigningSecret()
    const keys = [{ secret: signingSecret }, { ...current, untilMs: Date.now() + overlapMs }]
    const sealed = yield* sealChannel(channelId, { ...secrets, keys })
    return { ...(yield* channelRows(principal).update(channelId, sealed)), signingSecret }
  },
  *test(principal, { channelId }) {
    const { name } = yield* channelRows(principal).get(channelId)
    const letter = letterOf(channelId, {
      type: "test",
      title: "A test message from Vera",
      sections: [{ lines: [`${principal.name} is trying the channel "${name}".`], links: [] }],
      data: {}
    })
    const [id, createdAt] = [newId(), new Date().toISOString()]
    const receipt = yield* attemptDelivery(principal, { ...letter, id, createdAt })
    yield* notificationRows(principal).insert({ ...letter, id, createdAt })
    // With no tries counted, it has no retries.
    yield* recordReceipt({ ...principal, id, channelId, tries: 0 }, receipt)
    return yield* notificationRows(principal).get(id)
  },
  *removeChannel(principal, { channelId }) {
    yield* channelRows(principal).remove(channelId)
  },
  *rules(principal, paging) {
    return yield* notificationRuleRows(principal).page(paging)
  },
  *createRule(principal, { channelId, event, projectId = null, time = null, timezone = null, isEnabled = true }) {
    yield* channelRows(principal).lock(channelId)
    if (projectId) yield* projectRows(principal).get(projectId)
    if (projectId && event === "digest")
      return yield* refuse("invalid_request", "The digest covers the whole workspace. Leave out projectId.")
    const key = { channelId, event, projectId }
    if (yield* notificationRuleRows(principal).find(key))
      return yield* refuse("conflict", "The channel already has this rule. Change that one.")
    return yield* notificationRuleRows(principal).insert({
      ...key,
      ...(yield* timingOf({ event, time, timezone, isEnabled }))
    })
  },
  *updateRule(principal, { notificationRuleId, time, timezone, isEnabled }) {
    const rule = yield* notificationRuleRows(principal).lock(notificationRuleId)
    const timing = yield* timingOf({
      event: rule.event,
      time: time ?? rule.time,
      timezone: timezone ?? rule.timezone,
      isEnabled: isEnabled ?? rule.isEnabled
    })
    return yield* notificationRuleRows(principal).update(rule.id, timing)
  },
  *removeRule(principal, { notificationRuleId }) {
    yield* notificationRuleRows(principal).remove(notificationRuleId)
  },
  *log(principal, { channelId, status, ...paging }) {
    return yield* notificationRows(principal).page(paging, [{ channelId, status }])
  },
  *retry(principal, { notificationId }) {
    const { status, channelId } = yield* notificationRows(principal).lock(notificationId)
    if (status !== "failed") return yield* refuse("conflict", `The message is ${status}, so it is not sent again.`)
    if (!(yield* channelRows(principal).get(channelId)).isEnabled)
      return yield* refuse("conflict", "Its channel is turned off. Turn that on first.")
    return yield* notificationRows(principal).update(notificationId, {
      status: "pending",
      tries: 0,
      nextAt: new Date()
    })
  },
  *digest(principal) {
    return { projects: yield* readDigest(principal) }
  }
})
