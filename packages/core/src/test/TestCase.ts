import * as Schema from "effect/Schema"

export const TestKind = Schema.Literal("playwright", "steps")
export type TestKind = typeof TestKind.Type

/** One way to run a test: a project of a Playwright config. */
export const Variant = Schema.Struct({
  /** The config's repository-relative path. */
  suite: Schema.String,
  /** Empty in a config that names no projects. */
  project: Schema.String
})
export type Variant = typeof Variant.Type

export const variantKey = (variant: Variant): string => `${variant.suite}\n${variant.project}`

/** Tells one variant of one test from every other. */
export const plannedKey = ({ id, variant }: { readonly id: string; readonly variant: Variant }): string =>
  `${id}\n${variantKey(variant)}`

export const TestCase = Schema.Struct({
  id: Schema.String,
  kind: TestKind,
  /** The spec file, repository-relative with forward slashes, as every stored path is. */
  file: Schema.String,
  /** Titles from the outermost group to the test's own. */
  titlePath: Schema.NonEmptyArray(Schema.String),
  /** Where `file` declares the test; 0 when a module that it imports does. */
  line: Schema.Number,
  /** Without the leading `@`. */
  tags: Schema.Array(Schema.String),
  /** The names of the suite's projects that hold the test. */
  projects: Schema.Array(Schema.String),
  /** Tests of a file that share this value depend on each other's state and only run together. */
  serialGroup: Schema.optional(Schema.String),
  /** Its spec skips it as it loads, in every project, so that nothing in the app can make it run. */
  isSkipped: Schema.optional(Schema.Boolean),
  /** The test or a group around it is marked `.only`. */
  isFocused: Schema.optional(Schema.Boolean),
  /** The other files that a step test depends on, present or not. One that ends in `/` stands for all that is in it. */
  inputs: Schema.optional(Schema.Array(Schema.String)),
  /** The id of the Playwright test that this step test was imported from. */
  copyOf: Schema.optional(Schema.String)
})
export type TestCase = typeof TestCase.Type

export const testName = (test: Pick<TestCase, "titlePath">): string => test.titlePath.at(-1) ?? ""
