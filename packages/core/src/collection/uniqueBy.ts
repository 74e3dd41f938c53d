/** The last item with each key, in the place of the first. By default, an item's key is its JSON. */
export const uniqueBy = <A>(items: ReadonlyArray<A>, keyOf: (item: A) => string = JSON.stringify): Array<A> => [
  ...new Map(items.map((item) => [keyOf(item), item])).values()
]
