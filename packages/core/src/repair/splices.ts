import type { Splice } from "./Proposal.ts"

const growth = ({ before, after }: Splice) => after.length - before.length

/** Whether two edits touch the same text, or insert at the same place. */
export const overlap = (a: Splice, b: Splice): boolean =>
  a.file === b.file &&
  (a.start === b.start || (a.start < b.start + b.before.length && b.start < a.start + a.before.length))

/** One file's text after its splices. Undefined if two overlap, or the text is not what one of them replaces. */
export const applySplices = (text: string, splices: ReadonlyArray<Splice>): string | undefined => {
  let [result, at] = ["", 0]
  for (const { start, before, after } of splices.toSorted((a, b) => a.start - b.start)) {
    if (start < at || !text.startsWith(before, start)) return undefined
    result += text.slice(at, start) + after
    at = start + before.length
  }
  return result + text.slice(at)
}

/** Where splices stand once others, which they do not overlap, have been made. */
export const shiftSplices = (splices: ReadonlyArray<Splice>, made: ReadonlyArray<Splice>): Array<Splice> =>
  splices.map((it) => ({
    ...it,
    start: made.reduce(
      (start, one) => start + (one.file === it.file && one.start < it.start ? growth(one) : 0),
      it.start
    )
  }))

/** What undoes these splices once they have been made. */
export const reverseSplices = (splices: ReadonlyArray<Splice>): Array<Splice> =>
  shiftSplices(splices, splices).map((it) => ({ ...it, before: it.after, after: it.before }))
