/** Each dotted key of a data file, with the hash of its value or, for an object, the keys in it. */
export type DataOutline = ReadonlyArray<readonly [key: string, content: string | ReadonlyArray<string>]>

export interface KeyChange {
  readonly key: string
  /** Only the order of the keys in it changed. */
  readonly isReordered: boolean
}

export const changedKeys = (before: DataOutline = [], after: DataOutline = []): Array<KeyChange> => {
  const [earlier, later] = [new Map(before), new Map(after)]
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((key) => {
    const [old, now] = [earlier.get(key), later.get(key)]
    if (typeof old === "object" && typeof now === "object") {
      const shared = (keys: ReadonlyArray<string>, others: ReadonlySet<string>) =>
        keys.filter((it) => others.has(it)).join("\0")
      return shared(old, new Set(now)) === shared(now, new Set(old)) ? [] : { key, isReordered: true }
    }
    // An object that came or went is told by the keys in it.
    const isToldByKeys = [old, now].every((side) => side === undefined || (typeof side === "object" && side.length > 0))
    return old === now || isToldByKeys ? [] : { key, isReordered: false }
  })
}
