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

/** What tells one page of the app as the role sees it from the same page as a stranger sees it. */
export const Landmarks = Schema.Struct({
  url: Schema.String,
  signedIn: Schema.Array(Schema.String),
  signedOut: Schema.Array(Schema.String),
  shared: Schema.Array(Schema.String)
})
export type Landmarks = typeof Landmarks.Type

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
  /** Stands in for `verify`. */
  landmarks: Schema.optional(Landmarks),
  /** The origin of the base URL that it was captured for. It is used for no other. */
  origin: Schema.optional(Schema.String),
  /** Using the session replaces its tokens, so only one test at a time can have it. */
  rotates: Schema.optional(Schema.Boolean),
  /** `login` was read from the repository, which decides whether it still exists. */
  isCommitted: Schema.optional(Schema.Boolean),
  /** Digests of the variables and secrets that the login read. If one changes, the session may be someone else's. */
  inputs: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
  /** Secrets that the login came across, such as a password typed as a literal. */
  learned: Schema.optional(Schema.Array(Schema.String)),
  capturedAtMs: Schema.Number
})
export type Role = typeof Role.Type
