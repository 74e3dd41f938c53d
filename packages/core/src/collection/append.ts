/** Adds an item to the list under a key, in place. */
export const append = <K, V>(lists: Map<K, Array<V>>, key: K, item: NoInfer<V>): void => {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}
