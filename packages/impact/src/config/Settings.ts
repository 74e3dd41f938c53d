import { Environment } from "@vera/core"
import * as Schema from "effect/Schema"

const Strings = Schema.optional(Schema.Array(Schema.NonEmptyString))

/** `.vera/config.json`. Its paths and globs are relative to the folder that holds `.vera`. */
export const Config = Schema.Struct({
  $schema: Schema.optional(Schema.String),
  version: Schema.optional(Schema.Literal(1)),
  url: Schema.optional(Schema.String),
  projectId: Schema.optional(Schema.String),
  environments: Schema.optional(
    Schema.Record({
      key: Schema.String,
      value: Environment
    })
  ),
  impact: Schema.optional(
    Schema.Struct({
      /** Changes to these files select no test. */
      inert: Strings,
      /** Changes to these files select every test. */
      global: Strings
    })
  ),
  release: Schema.optional(
    Schema.Struct({
      maxUncoveredRules: Schema.optional(Schema.NonNegativeInt),
      maxUnreachedFiles: Schema.optional(Schema.NonNegativeInt),
      maxCriticalIssues: Schema.optional(Schema.NonNegativeInt),
      /** The share of the suite that may be flaky or in quarantine. */
      flakeBudgetPercent: Schema.optional(Schema.JsonNumber.pipe(Schema.between(0, 100)))
    })
  ),
  playwright: Schema.optional(
    Schema.Struct({
      /** The configs to use, in place of every `playwright.config.*`. */
      configs: Strings,
      /** Given to Playwright on every run, before those after `--`. */
      args: Strings
    })
  ),
  steps: Schema.optional(
    Schema.Struct({
      /** The folders whose `.vera/tests` count, in place of every one. */
      folders: Strings
    })
  )
})
export type Config = typeof Config.Type

/** Something that must stay true of the product. `.vera/rules.json` is a list of these. */
export const Rule = Schema.Struct({
  id: Schema.String.pipe(Schema.pattern(/^\S+$/, { message: () => "must be a name without spaces" })),
  statement: Schema.String,
  paths: Strings,
  routes: Strings
})
export type Rule = typeof Rule.Type

const isDay = (text: string) => new Date(text).toJSON()?.slice(0, 10) === text

/** A test whose failure is a warning for a time. `.vera/quarantine.json` is a list of these. */
export const QuarantineEntry = Schema.Struct({
  /** Its id, its file and title as a report shows them, or its title alone. */
  test: Schema.NonEmptyString,
  reason: Schema.String.pipe(Schema.filter((text) => text.trim() !== "" || "must say why")),
  expires: Schema.String.pipe(Schema.filter((text) => isDay(text) || "must be a day, such as 2030-01-31"))
})
export type QuarantineEntry = typeof QuarantineEntry.Type

export interface Settings {
  /** The repository-relative folder that holds `.vera`; empty for the root. */
  readonly folder: string
  readonly config: Config
  readonly rules: ReadonlyArray<Rule>
  readonly quarantine: ReadonlyArray<QuarantineEntry>
}
