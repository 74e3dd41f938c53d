import * as Schema from "effect/Schema"
import { RadarSettings } from "./RadarSettings.ts"

const HttpUrl = Schema.String.pipe(
  Schema.filter((text) => (/^https?:\/\//i.test(text) && URL.canParse(text)) || "must be an http:// or https:// URL")
)

/** What the browser pretends to be. The other fields override those of `device`. */
export const Emulation = Schema.Struct({
  /** One of Playwright's device names, such as `iPhone 15`. */
  device: Schema.optional(Schema.NonEmptyString),
  viewport: Schema.optional(Schema.Struct({ width: Schema.Int, height: Schema.Int })),
  locale: Schema.optional(Schema.NonEmptyString),
  timezone: Schema.optional(Schema.NonEmptyString),
  colorScheme: Schema.optional(Schema.Literal("light", "dark")),
  userAgent: Schema.optional(Schema.NonEmptyString),
  hasTouch: Schema.optional(Schema.Boolean),
  /** Blocking spares each test the installation of the app's service worker, and leaves that untested. */
  serviceWorkers: Schema.optional(Schema.Literal("allow", "block")),
  geolocation: Schema.optional(Schema.Struct({ latitude: Schema.JsonNumber, longitude: Schema.JsonNumber }))
})
export type Emulation = typeof Emulation.Type

/** A named place where the app runs. */
export const Environment = Schema.Struct({
  /** False keeps it from being used unless it is asked for by name. */
  default: Schema.optional(Schema.Literal(false)),
  /** Replaces the `baseURL` of every Playwright project. */
  baseUrl: Schema.optional(HttpUrl),
  /** A shell command, run from the repository's root, that serves `baseUrl` unless something already does. */
  start: Schema.optional(Schema.NonEmptyString),
  /** False leaves Playwright's `webServer` off, unless it is what serves `baseUrl`. */
  webServer: Schema.optional(Schema.Literal(false)),
  /** Sent to the origin of `baseUrl` alone. Each value is the name of one of `secrets`. */
  headers: Schema.optional(
    Schema.Record({ key: Schema.String.pipe(Schema.pattern(/^[\w-]+$/)), value: Schema.NonEmptyString })
  ),
  /** A folder, from the repository's root, with the source maps that the app does not serve. */
  sourceMaps: Schema.optional(Schema.NonEmptyString),
  /** Answers with a text that holds the commit that the app was built from. May be relative to `baseUrl`. */
  versionUrl: Schema.optional(Schema.NonEmptyString),
  /** Given to the tests and to `start` as environment variables. */
  variables: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
  /** Names of environment variables whose values must appear in no output. */
  secrets: Schema.optional(Schema.Array(Schema.String)),
  /** Origins besides that of `baseUrl` that belong to the app. */
  origins: Schema.optional(Schema.Array(HttpUrl)),
  /** Who runs the step tests that name no role. */
  role: Schema.optional(Schema.NonEmptyString),
  /** For step tests. By default, Chromium. */
  browser: Schema.optional(Schema.Literal("chromium", "firefox", "webkit")),
  emulate: Schema.optional(Emulation),
  /** For step tests. By default, `data-testid`. */
  testIdAttribute: Schema.optional(Schema.NonEmptyString),
  radar: Schema.optional(RadarSettings)
})
export type Environment = typeof Environment.Type
