/** Gives the line of any offset in a text, at a cost that does not grow with the number of questions. */
export const lineFinder = (text: string): ((offset: number) => number) => {
  let ends: Array<number> | undefined
  return (offset) => {
    ends ??= Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index)
    let [low, high] = [0, ends.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((ends[middle] ?? 0) < offset) low = middle + 1
      else high = middle
    }
    return low + 1
  }
}
