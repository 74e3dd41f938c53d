/** The words of the innermost cause. A connection that failed at each of a host's addresses has only those of its parts. */
export const reasonOf = (cause: unknown): string => {
  if (cause instanceof AggregateError) return reasonOf(cause.errors[0])
  return cause instanceof Error ? (cause.cause ? reasonOf(cause.cause) : cause.message || cause.name) : `${cause}`
}
