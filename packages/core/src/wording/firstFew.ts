/** As lines: the first few, then one that counts the rest. */
export const firstLines = <A>(items: ReadonlyArray<A>, most: number): ReadonlyArray<A | string> =>
  items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items

/** In a sentence: `a, b, c and 2 more`. */
export const firstFew = (names: ReadonlyArray<string>, most = 3): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "")
