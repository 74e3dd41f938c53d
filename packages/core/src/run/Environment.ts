import * as Schema from "effect/Schema"

const HttpUrl = Schema.String.pipe(
  Schema.filter((text) => (/^https?:\/\//i.test(text) && URL.canParse(text)) || "must be an http:// or https:// URL")
)

/** A named place where the app runs. */
export const Environment = Schema.Struct({
  /** Replaces the `baseURL` of every Playwright project. */
  baseUrl: Schema.optional(HttpUrl),
  /** A shell command, run from the repository's root, that serves `baseUrl` unless something already does. */
  start: Schema.optional(Schema.NonEmptyString),
  /** Answers with a text that holds the commit that the app was built from. May be relative to `baseUrl`. */
  versionUrl: Schema.optional(Schema.NonEmptyString),
  /** Given to the tests and to `start` as environment variables. */
  variables: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
  /** Names of environment variables whose values must appear in no output. */
  secrets: Schema.optional(Schema.Array(Schema.String)),
  /** Origins besides that of `baseUrl` that belong to the app. */
  origins: Schema.optional(Schema.Array(HttpUrl))
})
export type Environment = typeof Environment.Type
