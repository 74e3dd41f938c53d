/** Keys as the path that `store` and `expect` read, such as `json.items[0]["a.b"]`. */
export const pathOf = (start: string, keys: ReadonlyArray<string | number>): string =>
  keys.reduce<string>((path, key) => {
    if (typeof key === "number") return `${path}[${key}]`
    if (/^[\w-][\w$-]*$/.test(key)) return path ? `${path}.${key}` : key
    return key.includes('"') ? `${path}['${key}']` : `${path}["${key}"]`
  }, start)
