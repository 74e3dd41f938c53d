import * as Schema from "effect/Schema"

const Text = Schema.optional(Schema.String)

/** An element that gives a page its structure. In `id`, `name` and `testId`, a `*` stands for a generated part. */
export const PageElement = Schema.Struct({
  tag: Schema.String,
  type: Text,
  /** The `role` attribute. */
  role: Text,
  /** The `name` attribute. */
  name: Text,
  id: Text,
  testId: Text,
  /** For a link of the navigation: the pattern of the page that it leads to. */
  href: Text,
  /** The landmarks, forms and tables around it, outermost first, such as `main form`. */
  within: Schema.String,
  /** It stands for its like in every row of the list that this names. */
  list: Text,
  /** It came and went between two loads, so it makes no change. */
  isUnsteady: Schema.optional(Schema.Literal(true)),
  /** Its text or label, which is no part of the structure. Never a field's value. */
  text: Text,
  /** In CSS pixels from the document's top left corner. */
  box: Schema.Struct({ x: Schema.Number, y: Schema.Number, width: Schema.Number, height: Schema.Number })
}).annotations({ identifier: "PageElement" })
export type PageElement = typeof PageElement.Type

/** What a scan is told of a page of the baseline, so that it need not report one that is still the same. */
export const KnownPage = Schema.Struct({
  /** Names the page, such as `/orders/:id` or `/#/settings`. */
  pattern: Schema.String,
  /** The example of it that was read, from the origin on. */
  url: Schema.String,
  /** Of its structure. */
  digest: Schema.String,
  /** The patterns of its own requests that the server failed. */
  faults: Schema.optional(Schema.Array(Schema.String))
}).annotations({ identifier: "KnownPage" })
export type KnownPage = typeof KnownPage.Type

/** A picture from the document's top left corner, with secrets covered. */
export const PagePicture = Schema.Struct({
  /** That of an artifact of the scan. */
  name: Schema.String,
  /** In CSS pixels, as boxes are. */
  width: Schema.Number,
  height: Schema.Number
}).annotations({ identifier: "PagePicture" })
export type PagePicture = typeof PagePicture.Type

/** A page as one scan saw it. It holds no secret. A baseline is a set of these, one for each pattern. */
export const ScannedPage = Schema.Struct({
  version: Schema.Literal(1),
  ...KnownPage.fields,
  title: Schema.String,
  /** It was linked from a row of a list, as a product is from a catalogue. */
  isRecord: Schema.optional(Schema.Literal(true)),
  /** It is no new page, although the baseline may lack it: earlier scans did not get this far. */
  wasMissed: Schema.optional(Schema.Literal(true)),
  elements: Schema.Array(PageElement),
  /** The names that its empty containers would have as lists. */
  emptyLists: Schema.Array(Schema.String),
  picture: Schema.optional(PagePicture)
}).annotations({ identifier: "ScannedPage" })
export type ScannedPage = typeof ScannedPage.Type

export const toKnownPage = ({ pattern, url, digest, faults }: KnownPage): KnownPage => ({
  ...{ pattern, url, digest },
  ...(faults && { faults })
})
