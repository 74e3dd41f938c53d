import { load } from "js-yaml"

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype

export interface Entry {
  /** Dotted; empty for the whole file. */
  readonly key: string
  /** A leaf, a list, or for an object the order of its keys. */
  readonly value: unknown
  readonly isObject: boolean
}

/** The entries of a JSON or YAML file, at every depth of its objects. Throws when it cannot be parsed. */
export const readData = (path: string, text: string): Array<Entry> => {
  const entries: Array<Entry> = []
  const visit = (key: string, value: unknown) => {
    // Aliases let a small YAML file unfold without end.
    if (entries.length > text.length) throw new RangeError("The file unfolds into too many entries")
    if (!isRecord(value)) return void entries.push({ key, value, isObject: false })
    entries.push({ key, value: Object.keys(value), isObject: true })
    for (const [name, inner] of Object.entries(value)) visit(key ? `${key}.${name}` : name, inner)
  }
  visit("", path.endsWith(".json") ? JSON.parse(text) : load(text))
  return entries
}
