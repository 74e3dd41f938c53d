import * as Schema from "effect/Schema"
import { field } from "./Matcher.ts"

/** Text to look for, or a regular expression. */
export const Pattern = Schema.Union(
  Schema.String,
  Schema.Struct({ regex: Schema.String, flags: Schema.optional(Schema.String) })
).annotations({ identifier: "Pattern" })
export type Pattern = typeof Pattern.Type

/** The fields by which a target finds elements. */
export const ways = [
  "role",
  "label",
  "text",
  "placeholder",
  "altText",
  "title",
  "testId",
  "css",
  "xpath",
  "selector"
] as const

/** The fields of a target that are targets themselves. */
export const relations = ["within", "frame", "has", "hasNot", "and", "or"] as const

const ownFields = {
  role: field(Schema.String, "An ARIA role, such as button"),
  name: field(Pattern, "With `role`: the accessible name"),
  label: field(Pattern, "The text of a field's label"),
  text: field(Pattern, "The element's text"),
  placeholder: field(Pattern, "A field's placeholder"),
  altText: field(Pattern, "An image's alternative text"),
  title: field(Pattern, "The title attribute"),
  testId: field(Pattern, "The test id attribute, matched whole"),
  css: field(Schema.String, "A CSS selector. It sees into open shadow roots"),
  xpath: field(Schema.String, "An XPath expression"),
  selector: field(Schema.String, "A selector in Playwright's own syntax"),
  exact: field(Schema.Boolean, "Text must match whole and in case. By default a part matches, in any case"),
  level: field(Schema.Int, "With `role`: a heading's level"),
  checked: field(Schema.Boolean, "With `role`: checked or not"),
  disabled: field(Schema.Boolean, "With `role`: disabled or not"),
  expanded: field(Schema.Boolean, "With `role`: expanded or not"),
  pressed: field(Schema.Boolean, "With `role`: pressed or not"),
  selected: field(Schema.Boolean, "With `role`: selected or not"),
  includeHidden: field(Schema.Boolean, "With `role`: also elements that are hidden from assistive technology"),
  hasText: field(Pattern, "Keeps the matches that hold this text"),
  hasNotText: field(Pattern, "Keeps the matches that do not hold this text"),
  visible: field(Schema.Boolean, "Keeps the visible matches, or the hidden ones"),
  nth: field(Schema.Int, "Keeps one match, after the other filters: 0 is the first and -1 the last")
}

/**
 * Finds elements, as a Playwright locator does. It has one way to find them (`role`, `label`, `text`, `placeholder`,
 * `altText`, `title`, `testId`, `css`, `xpath` or `selector`), or none when it only filters what `within` finds. A step
 * that needs one element fails when several match.
 */
export interface Target extends Schema.Struct.Type<typeof ownFields> {
  readonly within?: Target | undefined
  readonly frame?: Target | undefined
  readonly has?: Target | undefined
  readonly hasNot?: Target | undefined
  readonly and?: Target | undefined
  readonly or?: Target | undefined
}

const Nested = Schema.suspend((): Schema.Schema<Target> => Target)

export const Target: Schema.Schema<Target> = Schema.Struct({
  ...ownFields,
  within: field(Nested, "Looks only inside these elements"),
  frame: field(Nested, "Looks inside this iframe"),
  has: field(Nested, "Keeps the matches that hold such an element"),
  hasNot: field(Nested, "Keeps the matches that hold no such element"),
  and: field(Nested, "Keeps the matches that this finds too"),
  or: field(Nested, "Adds what this finds")
}).annotations({ identifier: "Target" })
