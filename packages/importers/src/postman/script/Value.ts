import { escapeTemplate, type Matcher, solePlaceholder } from "@vera/core/steps"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import { each, lookUp } from "../../code/value/Value.ts"
import { pathOf } from "../../request/responsePath.ts"

// A script's value is plain JavaScript data where it is known now, and otherwise one of these classes.

/** Known only when the test runs: a step's string, with placeholders. */
export class Later {
  constructor(
    readonly template: string,
    /** Is told when a script asks whether it is set. */
    readonly onAsked?: () => void,
    /** What the imported files make of a variable, for arithmetic, which steps cannot do. */
    readonly assumed?: { readonly value: unknown }
  ) {}
}

/** True when variables match, by path. */
export class Condition {
  constructor(readonly checks: Readonly<Record<string, Matcher>>) {}
}

/** A function, or an object of Postman's. */
export class Api {
  constructor(
    readonly name: string,
    readonly get: (key: string) => unknown = () => undefined,
    readonly call?: (...args: Array<unknown>) => unknown
  ) {}
}

/** Thrown for code that steps cannot stand for. A variable holds one in the place of a value that was lost. */
export class Lost extends Error {}

export const lose = (reason: string): never => {
  throw new Lost(reason)
}

export const fn = (call: (...args: Array<unknown>) => unknown): Api => new Api("A function", undefined, call)

type Methods = Readonly<Record<string, (...args: Array<unknown>) => unknown>>

/** `fields` are worked out when they are read. */
export const api = (name: string, methods: Methods, fields: Methods = {}, call?: Api["call"]): Api =>
  new Api(
    name,
    (key) => {
      const [method, field] = [lookUp(methods, key), lookUp(fields, key)]
      return method ? fn(method) : field ? field() : lose(`${name}.${key} has no counterpart in steps`)
    },
    call
  )

export const aliases = <A>(names: string, value: A): Record<string, A> => each(names, () => value)

export const call = (callee: unknown, ...args: Array<unknown>): unknown =>
  callee instanceof Api && callee.call ? callee.call(...args) : lose("Something that is no function is called")

export const variable = (path: string): Later => new Later(`{{${path}}}`)
export const pathIn = (value: unknown): string | undefined =>
  value instanceof Later ? solePlaceholder(value.template) : undefined

export const isScalar = (value: unknown): boolean => !Predicate.isObject(value)
export const isPlain = (value: unknown): value is Record<string, unknown> =>
  Predicate.isRecord(value) && Object.getPrototypeOf(value) === Object.prototype

export const fixed = (value: unknown, what: string): string =>
  isScalar(value) ? `${value}` : lose(`${what} is known only when the test runs`)

export const partOf = (value: Later, key: unknown): Later => {
  const path = pathIn(value) ?? lose("A part of a joined text is read")
  return variable(pathOf(path, [typeof key === "number" ? key : fixed(key, "A property's name")]))
}

/** A value as a step holds it. */
export const toJson = (value: unknown, text = escapeTemplate, budget = { left: 100_000 }): unknown => {
  if (budget.left-- < 0) lose("A value is circular or too large")
  if (value instanceof Later) return value.template
  if (Array.isArray(value)) return value.map((it) => toJson(it, text, budget))
  if (isPlain(value)) return Record.map(value, (it) => toJson(it, text, budget))
  if (typeof value === "string") return text(value)
  return isScalar(value) ? value : lose("A condition or function is used as a value")
}

export const join = (...parts: Array<unknown>): unknown => {
  const isKnown = parts.every(isScalar)
  const texts = parts.map((it) =>
    it instanceof Later ? it.template : isKnown ? `${it}` : escapeTemplate(fixed(it, "A text"))
  )
  const whole = texts.join("")
  return whole.length > 2 ** 20 ? lose("A text is longer than 1 MB") : isKnown ? whole : new Later(whole)
}
