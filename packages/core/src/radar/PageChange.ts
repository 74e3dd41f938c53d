import * as Arr from "effect/Array"
import * as Schema from "effect/Schema"
import { PageElement } from "./ScannedPage.ts"

/** The box of `before` belongs on the baseline's picture, and that of `after` on the scan's. */
export const ElementChange = Schema.Struct({
  kind: Schema.Literal("added", "removed", "changed", "moved"),
  before: Schema.optional(PageElement),
  after: Schema.optional(PageElement),
  /** One line, such as `button "Pay" lost its test id pay`. It holds page text. */
  summary: Schema.String
}).annotations({ identifier: "ElementChange" })
export type ElementChange = typeof ElementChange.Type

/**
 * How one page differs from the baseline. Accepting it puts the scanned page in the baseline if it was `added` or
 * `changed`, takes the page out if it was `removed`, and leaves the baseline alone if it is `broken`.
 */
export const PageChange = Schema.Struct({
  /** The same for as long as this page differs in this way. */
  key: Schema.String,
  /** The same for all pages that differ in this way, as when their navigation bar changed. */
  cause: Schema.String,
  kind: Schema.Literal("added", "removed", "changed", "broken"),
  pattern: Schema.String,
  url: Schema.String,
  title: Schema.String,
  /** One line. It holds page text. */
  summary: Schema.String,
  elements: Schema.Array(ElementChange)
}).annotations({ identifier: "PageChange" })
export type PageChange = typeof PageChange.Type

/** A test that a change may break: it touches a changed `element`, or only visits the `page`. */
export const Risk = Schema.Struct({
  test: Schema.String,
  name: Schema.String,
  rules: Schema.Array(Schema.String),
  through: Schema.Literal("element", "page"),
  /** One line. It holds page text. */
  reason: Schema.String
}).annotations({ identifier: "Risk" })
export type Risk = typeof Risk.Type

/** Changes with one cause together, the widest first. */
export const groupByCause = <A extends Pick<PageChange, "cause">>(changes: Iterable<A>): Array<[A, ...Array<A>]> =>
  Object.values(Arr.groupBy(changes, (it) => `cause ${it.cause}`)).sort((a, b) => b.length - a.length)
