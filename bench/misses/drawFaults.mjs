import { posix } from "node:path"
import { shuffle } from "../lib/shuffle.mjs"

/** Shuffles, then takes one function from each folder in turn, so that no folder crowds out the others. */
const spread = (functions, seed) => {
  const drawn = new Map()
  return shuffle(functions, seed)
    .map((it) => {
      const folder = posix.dirname(it.file)
      drawn.set(folder, (drawn.get(folder) ?? 0) + 1)
      return { it, round: drawn.get(folder) }
    })
    .sort((a, b) => a.round - b.round)
    .map(({ it }) => it)
}

/**
 * The entered functions in the order to try them. A `shared` one is entered by the tests of several spec files. Those
 * that most tests enter are left out, since each test that breaks costs its timeout.
 */
export const drawFaults = ({ functions, testCount, seed }) => {
  const specCount = (it) => new Set(it.enteredBy.map((key) => key.split(" › ")[0])).size
  const local = functions.filter((it) => specCount(it) === 1)
  const shared = functions.filter((it) => specCount(it) > 1 && it.enteredBy.length <= testCount / 2)
  return { local: spread(local, seed), shared: spread(shared, seed) }
}

/** The first functions, at most `size`, of which no test enters two. */
export const firstDisjoint = (functions, size) => {
  const taken = []
  for (const it of functions) {
    const overlaps = taken.some((other) => other.enteredBy.some((key) => it.enteredBy.includes(key)))
    if (taken.length < size && !overlaps) taken.push(it)
  }
  return taken
}
