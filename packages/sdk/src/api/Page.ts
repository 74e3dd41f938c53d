import * as Schema from "effect/Schema"
import { between, optional, text } from "./fields.ts"

export const defaultPageSize = 50

/** The input fields of a route that lists. */
export const paging = optional({
  limit: between(1, 200).annotations({ description: `By default, ${defaultPageSize}` }),
  cursor: text(2000).annotations({ description: "The `nextCursor` of the page before" })
})
export type Paging = Schema.Struct.Type<typeof paging>

export const Page = <A, I>(item: Schema.Schema<A, I>) =>
  Schema.Struct({ items: Schema.Array(item), nextCursor: Schema.NullOr(Schema.String) })

export interface Page<A> {
  readonly items: ReadonlyArray<A>
  /** Null on the last page. */
  readonly nextCursor: string | null
}
