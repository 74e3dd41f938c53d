/** Everything that `next` leads to from `start`, `start` included. */
export const closure = <A>(start: Iterable<A>, next: (item: A) => Iterable<A> | undefined): Set<A> => {
  const found = new Set(start)
  for (const item of found) for (const other of next(item) ?? []) found.add(other)
  return found
}
