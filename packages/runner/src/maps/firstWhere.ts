/** The index of the first item that passes `test`, where all later ones do too. */
export const firstWhere = <A>(items: ReadonlyArray<A>, test: (item: A) => boolean): number => {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (test(items[middle] as A)) high = middle
    else low = middle + 1
  }
  return low
}
