import type { Condition } from "./Condition.ts"
import {
  Dynamic,
  type Facts,
  Getter,
  Host,
  isPrimitive,
  isRecord,
  Obj,
  record,
  refuse,
  unsupported,
  type Value
} from "./Value.ts"

/** Marks a property that an undone assignment added. */
export const absent = new Getter(() => undefined)

const depthLimit = 60
const sizeLimit = 2_000_000

export const variable = (name: string, facts: Facts = {}): Dynamic =>
  new Dynamic(`\0${name}\0`, { path: name, ...facts })

export const entriesOf = (object: Obj): Array<[string, Value]> =>
  [...object.cells].flatMap(
    ([key, { value }]): Array<[string, Value]> =>
      value === absent ? [] : [[key, value instanceof Getter ? value.read(object) : value]]
  )

/** A host object such as a date, as the plain value that it stands for. */
export const dataOf = (value: Value): Value => (value instanceof Host && value.does.data ? value.does.data() : value)

/** A list that has been changed by code which only the running test can follow is what that code made of it. */
export type Current = (value: Value) => Value
let current: Current = (value) => value
export const readingWith = <A>(read: Current, work: () => A): A => {
  const before = current
  current = read
  try {
    return work()
  } finally {
    current = before
  }
}

/** Walks JSON-like data from the leaves up. */
export const fold = <A>(
  root: Value,
  on: { leaf: (value: Value) => A; list: (items: Array<A>) => A; record: (entries: Array<[string, A]>) => A }
): A => {
  let size = 0
  const visit = (given: Value, depth: number): A => {
    if (depth > depthLimit || ++size > sizeLimit) unsupported("A value is circular, or too deep or large")
    const value = dataOf(current(given))
    if (Array.isArray(value)) return on.list(Array.from(value, (item) => visit(item, depth + 1)))
    if (isRecord(value)) return on.record(entriesOf(value).map(([key, it]) => [key, visit(it, depth + 1)]))
    return on.leaf(value)
  }
  return visit(root, 0)
}

const every = (value: Value, leaf: (value: Value) => boolean) =>
  fold(value, { leaf, list: (items) => items.every(Boolean), record: (all) => all.every(([, it]) => it) })

/** Known in full now. */
export const isStatic = (value: Value): boolean => every(value, (it) => isPrimitive(it) || it instanceof RegExp)
/** A variable can hold it. */
export const isData = (value: Value): boolean => every(value, (it) => isPrimitive(it) || it instanceof Dynamic)

/** The value as JavaScript. */
export const codeOf = (value: Value): string =>
  fold(value, {
    leaf: (it) => {
      if (it instanceof Dynamic) return it.code
      if (typeof it === "string") return JSON.stringify(it)
      if (typeof it === "number") return it < 0 ? `(${it})` : `${it}`
      return isPrimitive(it) || it instanceof RegExp ? `${it}`.replaceAll("\0", "\\0") : refuse(it, "A value")
    },
    list: (items) => `[${items.join(", ")}]`,
    record: (all) => `({ ${all.map(([key, it]) => `${JSON.stringify(key)}: ${it}`).join(", ")} })`
  })

export const bounded = (text: string): string =>
  text.length > sizeLimit ? unsupported(`A text is longer than ${sizeLimit} characters`) : text

/** JavaScript with values in it. */
export const js = (strings: TemplateStringsArray, ...values: Array<Value>): string =>
  bounded(strings.raw.reduce((all, text, index) => all + codeOf(values[index - 1]) + text))

export const flag = (code: string, condition?: Condition): Dynamic =>
  new Dynamic(`(${code})`, { type: "boolean", condition })

/** A variable, or an empty object in its place, as `a ?? {}` and `a?.b` take it. */
export const orEmpty = ({ code, facts: { path, holder } }: Dynamic, operator: string): Dynamic =>
  new Dynamic(`(${code} ${operator} {})`, { orEmpty: path, holder })

export const plainOf = (value: Value, wanted = "A value"): unknown =>
  fold<unknown>(value, {
    leaf: (it) => (isPrimitive(it) || it instanceof RegExp ? it : refuse(it, wanted)),
    list: (items) => items,
    record: Object.fromEntries
  })

export const fromPlain = (plain: unknown): Value => {
  if (Array.isArray(plain)) return plain.map(fromPlain)
  if (plain instanceof RegExp) return plain
  if (typeof plain !== "object" || plain === null) return plain as Value
  return record(Object.fromEntries(Object.entries(plain).map(([key, it]) => [key, fromPlain(it)])))
}

/** Joins values as a template literal does. */
export const concat = (...values: Array<Value>): string | Dynamic => {
  const parts: Array<string | Dynamic> = []
  const add = (part: string | Dynamic) => {
    const last = parts.at(-1)
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = bounded(last + part)
    else if (part !== "") parts.push(part)
  }
  for (const value of values.map(dataOf)) {
    if (value instanceof Dynamic) (value.facts.parts ?? [value]).forEach(add)
    else if (value instanceof Obj && !isRecord(value)) refuse(value, "A part of a text")
    else add(isStatic(value) ? `${plainOf(value)}` : new Dynamic(js`String(${value})`, { type: "string" }))
  }
  const [first = ""] = parts
  if (parts.length <= 1 && (typeof first === "string" || first.facts.type === "string")) return first
  const guesses = parts.map((part) => (typeof part === "string" ? { value: part } : part.facts.assumed))
  const assumed = guesses.every((it) => it !== undefined)
    ? { value: guesses.map((it) => `${it.value}`).join("") }
    : undefined
  const code = bounded(`(${typeof first === "string" ? "" : '"" + '}${parts.map(codeOf).join(" + ")})`)
  return new Dynamic(code, { parts, type: "string", assumed })
}

const special = /[.*+?^${}()|[\]\\]/g

/** The source of a regular expression that matches this very text, or with `spaces`, any white space for its own. */
export const quoted = (text: Value, spaces = false): string | Dynamic => {
  const whole = concat(text)
  const parts = (typeof whole === "string" ? [whole] : (whole.facts.parts ?? [whole])).map((part) => {
    if (typeof part !== "string")
      return new Dynamic(js`String(${part}).replace(${special}, "\\$&")`, { type: "string", unquoted: part })
    const source = part.replace(special, "\\$&")
    return spaces ? source.replace(/\s+/g, "\\s+") : source
  })
  return concat(...parts)
}

export const regexOf = (source: Value, flags = ""): RegExp | Dynamic =>
  typeof source === "string"
    ? new RegExp(source, flags)
    : new Dynamic(js`new RegExp(${source}, ${flags})`, { regex: { source, flags } })

export const regexIn = (value: Value): Facts["regex"] =>
  value instanceof RegExp ? value : value instanceof Dynamic ? value.facts.regex : undefined
