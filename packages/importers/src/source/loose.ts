import { append } from "@vera/core/plain"
import * as Predicate from "effect/Predicate"

// Exporters disagree on which fields are present and on their types. A part of the wrong shape reads as an empty one.

export type Fields = Readonly<Record<string, unknown>>

export const fields = (value: unknown): Fields => (Predicate.isRecord(value) ? value : {})

export const list = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

export const text = (value: unknown): string =>
  value === undefined || value === null ? "" : typeof value === "object" ? JSON.stringify(value) : `${value}`

export const parseJson = (source: string): unknown => {
  try {
    return JSON.parse(source)
  } catch {
    return undefined
  }
}

/** Pairs as the `query` or `form` of a step: a repeated name has a list. */
export const byName = (pairs: Iterable<readonly [string, string]>): Record<string, string | Array<string>> => {
  const all = new Map<string, Array<string>>()
  for (const [name, value] of pairs) append(all, name, value)
  return Object.fromEntries(Array.from(all, ([name, values]) => [name, values.length > 1 ? values : `${values[0]}`]))
}

export const unlessEmpty = <A extends object>(value: A): A | undefined =>
  Object.values(value).some((it) => it !== undefined) ? value : undefined
