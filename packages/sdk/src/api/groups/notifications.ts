import * as Schema from "effect/Schema"
import { between, Id, Instant, line, Name, optional, text } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { timingFields } from "./schedules.ts"

const WebAddress = line(2000).pipe(
  Schema.filter(
    (it) => (/^https?:\/\/\S+$/i.test(it) && URL.canParse(it)) || "must be an http:// or https:// address",
    { jsonSchema: {} }
  )
)

const Mailbox = line(254).pipe(
  Schema.pattern(/^[^\s@<>(),;:"\\[\]]+@[^\s@<>(),;:"\\[\]]+$/, { message: () => "must be one email address" })
)

/** Where a channel sends. It is stored encrypted, and no route gives it back. */
export const ChannelDestination = Schema.Union(
  Schema.Struct({ kind: Schema.Literal("slack"), url: WebAddress }),
  Schema.Struct({ kind: Schema.Literal("webhook"), url: WebAddress }),
  Schema.Struct({
    kind: Schema.Literal("email"),
    host: line(253).pipe(Schema.pattern(/^[\w.-]+$/, { message: () => "must be a host name, with no port" })),
    from: Mailbox,
    to: Schema.NonEmptyArray(Mailbox).pipe(Schema.maxItems(50)),
    ...optional({
      port: between(1, 65_535).annotations({ description: "By default, 587, or 465 with `tls`" }),
      security: Schema.Literal("tls", "starttls", "none").annotations({
        description: "By default, tls on port 465 and starttls elsewhere. With none, there is no password"
      }),
      user: line(320),
      password: text(1000)
    })
  })
).annotations({ identifier: "ChannelDestination" })
export type ChannelDestination = typeof ChannelDestination.Type

const Text = Schema.NullOr(Schema.String)

export const NotificationChannel = Schema.Struct({
  id: Id,
  name: Name,
  kind: Schema.Literal("slack", "webhook", "email"),
  hint: Schema.String.annotations({ description: "The host that it posts to, or who gets its mail" }),
  isEnabled: Schema.Boolean,
  problem: Text.annotations({ description: "Why the server turned it off" }),
  createdAt: Instant
}).annotations({ identifier: "Channel" })
export type NotificationChannel = typeof NotificationChannel.Type

const NewChannel = Schema.Struct({
  ...NotificationChannel.fields,
  signingSecret: Text.annotations({ description: "Of a webhook. It is shown only now" })
}).annotations({ identifier: "NewChannel" })

/** `suite_failed` also tells of a suite that proved nothing, and of a schedule that has begun to skip its firings. */
export const NotificationEvent = Schema.Literal("suite_failed", "scan_failed", "digest")
export type NotificationEvent = typeof NotificationEvent.Type

const time = Schema.String.pipe(
  Schema.pattern(/^([01]\d|2[0-3]):[0-5]\d$/, { message: () => "must be a time of day such as 07:30" })
).annotations({ description: "When the digest goes. By default, 08:00", examples: ["08:00"] })
const { timezone } = timingFields

export const NotificationRule = Schema.Struct({
  id: Id,
  channelId: Id,
  event: NotificationEvent,
  projectId: Schema.NullOr(Id).annotations({ description: "Null is every project" }),
  time: Text,
  timezone: Text,
  isEnabled: Schema.Boolean,
  nextAt: Schema.NullOr(Instant).annotations({ description: "Of the digest" }),
  createdAt: Instant
}).annotations({ identifier: "NotificationRule" })
export type NotificationRule = typeof NotificationRule.Type

export const NotificationType = Schema.Literal("suite.failed", "schedule.skipped", "scan.failed", "digest", "test")
export type NotificationType = typeof NotificationType.Type

/** One message to one channel. */
export const SentNotification = Schema.Struct({
  id: Id.annotations({ description: "A webhook's `webhook-id`" }),
  channelId: Id,
  type: NotificationType,
  title: Schema.String,
  status: Schema.Literal("pending", "delivered", "failed"),
  attempts: Schema.Array(Schema.Struct({ at: Instant, outcome: Schema.String })),
  nextAt: Schema.NullOr(Instant),
  createdAt: Instant
}).annotations({ identifier: "Notification" })
export type SentNotification = typeof SentNotification.Type

const Sample = Schema.Struct({
  total: Schema.Int,
  first: Schema.Array(Schema.String).annotations({ description: "Up to ten, each in one line" })
}).annotations({ identifier: "DigestList" })

export const ProjectDigest = Schema.Struct({
  projectId: Id,
  name: Schema.String,
  changes: Sample,
  testsAtRisk: Sample,
  rulesAtRisk: Sample,
  repairs: Sample,
  suggestions: Sample,
  scanProblem: Text.annotations({ description: "Why its last scan failed" })
}).annotations({ identifier: "ProjectDigest" })
export type ProjectDigest = typeof ProjectDigest.Type

const example = { destination: { kind: "webhook", url: "http://localhost:9000/vera" } }

export const notifications = {
  channels: route("GET /notification-channels", "List the channels that messages can go to", {
    access: "admin",
    input: paging,
    output: Page(NotificationChannel)
  }),
  createChannel: route("POST /notification-channels", "Add a Slack, webhook or email channel", {
    access: "admin",
    input: { name: Name, destination: ChannelDestination, ...optional({ isEnabled: Schema.Boolean }) },
    output: NewChannel,
    example
  }),
  updateChannel: route("PATCH /notification-channels/:channelId", "Change, pause or resume a channel", {
    access: "admin",
    input: { channelId: Id, ...optional({ name: Name, destination: ChannelDestination, isEnabled: Schema.Boolean }) },
    output: NotificationChannel,
    example
  }),
  rotateSecret: route(
    "POST /notification-channels/:channelId/secret",
    "Give a webhook a new signing secret. The old one also signs for a day",
    { access: "admin", input: { channelId: Id }, output: NewChannel }
  ),
  test: route("POST /notification-channels/:channelId/test", "Send a test message once, and say how it went", {
    access: "admin",
    isAtomic: false,
    input: { channelId: Id },
    output: SentNotification
  }),
  removeChannel: route("DELETE /notification-channels/:channelId", "Delete a channel with its rules and its log", {
    access: "admin",
    input: { channelId: Id }
  }),
  rules: route("GET /notification-rules", "List what is sent where", {
    access: "admin",
    input: paging,
    output: Page(NotificationRule)
  }),
  createRule: route("POST /notification-rules", "Send an event to a channel. The digest takes no project", {
    access: "admin",
    input: {
      channelId: Id,
      event: NotificationEvent,
      ...optional({ projectId: Id, time, timezone, isEnabled: Schema.Boolean })
    },
    output: NotificationRule
  }),
  updateRule: route("PATCH /notification-rules/:notificationRuleId", "Change, pause or resume a rule", {
    access: "admin",
    input: { notificationRuleId: Id, ...optional({ time, timezone, isEnabled: Schema.Boolean }) },
    output: NotificationRule
  }),
  removeRule: route("DELETE /notification-rules/:notificationRuleId", "Delete a rule", {
    access: "admin",
    input: { notificationRuleId: Id }
  }),
  log: route("GET /notifications", "List messages with each attempt to deliver them, newest first", {
    access: "admin",
    input: { ...optional({ channelId: Id, status: SentNotification.fields.status }), ...paging },
    output: Page(SentNotification)
  }),
  retry: route("POST /notifications/:notificationId/retry", "Send a message that failed again", {
    access: "admin",
    input: { notificationId: Id },
    output: SentNotification
  }),
  digest: route("GET /digest", "Read what the digest would say now. With no projects, none is sent", {
    access: "viewer",
    output: Schema.Struct({ projects: Schema.Array(ProjectDigest) })
  })
}
