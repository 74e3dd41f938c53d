import * as Schema from "effect/Schema"

const Text = Schema.optional(Schema.String)

/** What an element looked like, in enough ways that some outlive a refactor. */
export const Fingerprint = Schema.Struct({
  tag: Schema.String,
  /** Its visible text; for a field, its label or placeholder. Never a field's value. */
  text: Text,
  /** The ARIA role and the accessible name. */
  role: Text,
  accessibleName: Text,
  testId: Text,
  id: Text,
  /** The `name` attribute. */
  name: Text,
  href: Text,
  alt: Text,
  classes: Schema.optional(Schema.Array(Schema.String)),
  /** From the document's root, such as `/html[1]/body[1]/a[2]`. */
  xpath: Text,
  /** From the nearest ancestor that has an id. */
  idXpath: Text,
  /** The text of the elements around it. */
  nearbyText: Text,
  /**
   * The list row or repeated item around it that shows a text besides the element's own. A card that is left alone in
   * its list no longer repeats, and is no item; a `tr` or an `li` always is one.
   */
  item: Schema.optional(
    Schema.Struct({
      /** What the item shows, without the element's own text. */
      text: Schema.String,
      /** The first text of the item that none of its peers shows. Absent if they show all of it too. */
      key: Text,
      /** Its place among its peers, from 0, and how many they are with it. A touch counts only near ones. */
      index: Schema.Int,
      count: Schema.Int
    })
  ),
  /** It or an ancestor has no opacity, so a test finds it visible although no user can see it. */
  isTransparent: Schema.optional(Schema.Literal(true)),
  /** In CSS pixels from the document's top left corner. */
  box: Schema.optional(
    Schema.Struct({ x: Schema.Number, y: Schema.Number, width: Schema.Number, height: Schema.Number })
  )
})
export type Fingerprint = typeof Fingerprint.Type
