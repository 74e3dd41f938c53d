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
  /** In CSS pixels from the document's top left corner. */
  box: Schema.optional(
    Schema.Struct({ x: Schema.Number, y: Schema.Number, width: Schema.Number, height: Schema.Number })
  )
})
export type Fingerprint = typeof Fingerprint.Type
