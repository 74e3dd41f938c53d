import { distance } from "fastest-levenshtein"
import { firstFew } from "./plain.ts"

const simplify = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "")
const letters = (name: string) => [...name].sort().join("")

/** The known name that a wrong one is probably a slip for, if any is close enough. */
export const nearestName = (given: string, known: Iterable<string>): string | undefined => {
  const wanted = simplify(given.slice(0, 200))
  let nearest: { name: string | undefined; edits: number } = {
    name: undefined,
    edits: 1 + Math.floor(wanted.length / 3)
  }
  for (const name of known) {
    const plain = simplify(name)
    // Two letters that changed places are one slip.
    const edits = distance(wanted, plain) - (plain !== wanted && letters(plain) === letters(wanted) ? 1 : 0)
    if (edits < nearest.edits) nearest = { name, edits }
  }
  return nearest.name
}

const mostNamed = 20

/** What to add to "There is no such thing": the nearest name and those that exist, or `whenNone`. */
export const suggestNames = (given: string, known: ReadonlyArray<string>, whenNone: string): string => {
  if (known.length === 0) return whenNone
  const nearest = nearestName(given, known)
  return `${nearest ? `Did you mean "${nearest}"? ` : ""}Choose from: ${firstFew(known, mostNamed)}.`
}
