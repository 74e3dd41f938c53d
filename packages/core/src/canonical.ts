const inKeyOrder = (_: string, value: unknown) =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value

/** JSON in which the order of fields does not count. Stored digests depend on its exact text. */
export const canonical = (value: unknown): string => JSON.stringify(value, inKeyOrder)
