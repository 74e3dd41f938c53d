const segment = /\[(-?\d+)\]|\["([^"]*)"\]|\['([^']*)'\]|([^.[\]]+)/g

/** The keys in a path such as `items[0].id` or `$["a.b"]`. `$` alone is the whole value. */
export const keysOf = (path: string): ReadonlyArray<string> =>
  [...path.replace(/^\$(?=$|[.[])/, "").matchAll(segment)].map(
    ([, index, doubled, single, name]) => index ?? doubled ?? single ?? name ?? ""
  )

const fieldOf = (value: unknown, key: string): unknown => {
  if (Array.isArray(value) && /^-\d+$/.test(key)) return value.at(Number(key))
  return value !== null && value !== undefined && Object.hasOwn(value, key)
    ? Reflect.get(Object(value), key)
    : undefined
}

/** The part of a value that these keys lead to, or undefined. A negative index counts from a list's end. */
export const valueAt = (value: unknown, keys: ReadonlyArray<string>): unknown => keys.reduce(fieldOf, value)
