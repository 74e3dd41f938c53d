/** Gives the line, from 1, of an offset into the text. */
export const lineFinder = (text: string): ((offset: number) => number) => {
  const ends = Array.from(text.matchAll(/\n/g), (match) => match.index)
  return (offset) => {
    let low = 0
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1
      if ((ends[middle] ?? 0) < offset) low = middle + 1
      else high = middle
    }
    return low + 1
  }
}
