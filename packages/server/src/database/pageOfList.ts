import { defaultPageSize, type Paging, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"

/** A page of a list that is held in memory and seldom changes. Its cursor is a position. */
export const pageOfList = <A, B>(
  all: ReadonlyArray<A>,
  { limit = defaultPageSize, cursor = "0" }: Paging,
  item: (it: A) => B
) => {
  if (!/^\d+$/.test(cursor)) return refuse("invalid_request", "cursor: must be the nextCursor of the page before.")
  const end = Number(cursor) + limit
  return Effect.succeed({
    items: all.slice(Number(cursor), end).map(item),
    nextCursor: end < all.length ? `${end}` : null
  })
}
