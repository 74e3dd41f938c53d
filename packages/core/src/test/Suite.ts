import * as Schema from "effect/Schema"
import { TestCase } from "./TestCase.ts"

export const Project = Schema.Struct({
  name: Schema.String,
  browser: Schema.Literal("chromium", "firefox", "webkit"),
  baseUrl: Schema.optional(Schema.String),
  testIdAttribute: Schema.String,
  /** The setup projects that run before this one. */
  dependencies: Schema.Array(Schema.String),
  teardown: Schema.optional(Schema.String)
})
export type Project = typeof Project.Type

/** A Playwright config, or a `.vera/tests` folder, and the tests that it holds. */
export const Suite = Schema.Struct({
  config: Schema.String,
  projects: Schema.Array(Project),
  /** Files that the config names and every test depends on: global set-up and teardown. */
  globalFiles: Schema.Array(Schema.String),
  tests: Schema.Array(TestCase)
})
export type Suite = typeof Suite.Type
