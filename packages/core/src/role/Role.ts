import * as Schema from "effect/Schema"
import { StepTest } from "../steps/StepTest.ts"

const Entries = Schema.Array(Schema.Struct({ name: Schema.String, value: Schema.String }))

/** What a browser holds of a login: Playwright's storage state, and sessionStorage. All of it is secret. */
export const Session = Schema.Struct({
  cookies: Schema.Array(
    Schema.Struct({
      name: Schema.String,
      value: Schema.String,
      domain: Schema.String,
      path: Schema.String,
      expires: Schema.Number,
      httpOnly: Schema.Boolean,
      secure: Schema.Boolean,
      sameSite: Schema.Literal("Strict", "Lax", "None"),
      partitionKey: Schema.optional(Schema.String)
    })
  ),
  origins: Schema.Array(
    Schema.Struct({
      origin: Schema.String,
      localStorage: Entries,
      sessionStorage: Schema.optional(Entries),
      /** In Playwright's own form. */
      indexedDB: Schema.optional(Schema.Array(Schema.Unknown))
    })
  )
})
export type Session = typeof Session.Type

/** Someone who is logged in to the app in one environment. */
export const Role = Schema.Struct({
  version: Schema.Literal(1),
  name: Schema.NonEmptyString,
  /** Absent until the first login. */
  session: Schema.optional(Session),
  /** Makes a new session. Without it, a role that has expired must be captured again. */
  login: Schema.optional(StepTest),
  /** Passes only while the session is good. */
  verify: Schema.optional(StepTest),
  capturedAtMs: Schema.Number
})
export type Role = typeof Role.Type
