import type { Expectation, StepOf, Target } from "@vera/core/steps"
import type { ArrowFunctionExpression, Function as FunctionNode } from "oxc-parser"
import type { Scope } from "../language/Scope.ts"
import type { Condition } from "./Condition.ts"
import { Cell, now } from "./Journal.ts"

export type Primitive = string | number | boolean | null | undefined

/** What the evaluator knows of one of the suite's values. */
export type Value = Primitive | RegExp | Array<Value> | Obj | Dynamic | Unknown | Choice | Getter

/** Thrown for code that has no counterpart in steps. The call or statement that holds it becomes a loss. */
export class Unsupported {
  constructor(readonly reason: string) {}
}

export const unsupported = (reason: string): never => {
  throw new Unsupported(reason)
}

/** A value that cannot be followed. Whatever depends on it is lost. */
export class Unknown {
  /** @param kind A call of an `inert` value can neither act nor assert. A `reported` one is a loss already. */
  constructor(
    readonly reason: string,
    readonly kind: "plain" | "inert" | "reported" = "plain"
  ) {}
}

/** One of two values that no variable can hold, such as locators. */
export class Choice {
  constructor(
    readonly when: Dynamic,
    readonly yes: Value,
    readonly no: Value
  ) {}
}

/** A variable or property that is worked out each time it is read. */
export class Getter {
  constructor(
    readonly read: (self: Value) => Value,
    readonly write?: (self: Value, value: Value) => void
  ) {}
}

/** JavaScript that runs in the page, where `element` or `elements` is what the target finds. */
export interface Remote {
  readonly code: string
  readonly target?: Target | undefined
  readonly all?: boolean | undefined
}

export interface Facts {
  /** A placeholder's content, when the value is a variable or a part of one. */
  readonly path?: string | undefined
  /** The path of what it was read from, if that may be missing. */
  readonly holder?: string | undefined
  /** It is what this path leads to, or else an empty object. */
  readonly orEmpty?: string | undefined
  /** It is true exactly when this holds. */
  readonly condition?: Condition | undefined
  /** It is an index, which is -1 unless this holds. */
  readonly positionIf?: Condition | undefined
  /** It is the `typeof` of this value. */
  readonly typeOf?: Dynamic | undefined
  /** The pieces of a text. */
  readonly parts?: ReadonlyArray<string | Dynamic> | undefined
  readonly type?: "string" | "number" | "boolean" | "array" | undefined
  /** The environment variable that it is. */
  readonly env?: string | undefined
  /** What it comes to when no environment variable is set. */
  readonly assumed?: { readonly value: Primitive } | undefined
  /** The object in the page of which this is a copy. */
  readonly remote?: Remote | undefined
  /** It tells whether `holds` did at `step`. */
  readonly state?: { readonly step: StepOf<"if">; readonly holds: Expectation; readonly isNegated: boolean } | undefined
  readonly regex?: { readonly source: Value; readonly flags: string } | undefined
  /** The flag of which it is the opposite. */
  readonly opposite?: Dynamic | undefined
  /** The text that it quotes for a regular expression. */
  readonly unquoted?: Dynamic | undefined
  /** It holds nothing that a URL or selector would need encoded. */
  readonly isWord?: boolean | undefined
  /** The list that it has replaced. */
  readonly owner?: Exclude<Value, Primitive> | undefined
}

/** A value known only when the test runs: a JavaScript expression, in which a variable's name stands between NULs. */
export class Dynamic {
  constructor(
    readonly code: string,
    readonly facts: Facts = {}
  ) {}
}

export class Obj {
  readonly born = now()
  readonly cells = new Map<string, Cell>()
  constructor(public proto?: Obj | Unknown | undefined) {}

  define(key: string, value: Value): this {
    this.cells.set(key, new Cell(value, this.born))
    return this
  }
}

/** A function of the suite. */
export class Closure extends Obj {
  constructor(
    readonly node: FunctionNode | ArrowFunctionExpression,
    readonly scope: Scope,
    public name: string | undefined
  ) {
    super()
  }
}

/** A list whose length is known only when the test runs. */
export interface Sequence {
  readonly length: Value
  readonly at: (index: Value) => Value
  /** The path of a variable that holds the items. */
  readonly path?: string | undefined
}

export interface Behaviour {
  /** Undefined for a member that it lacks. */
  readonly get?: ((key: string) => { readonly value: Value } | undefined) | undefined
  /** Is told what is assigned to a member. */
  readonly set?: ((key: Value, value: Value) => void) | undefined
  readonly call?: ((args: Array<Value>, self: Value) => Value) | undefined
  readonly construct?: ((args: Array<Value>, self?: Obj) => Value) | undefined
  readonly awaited?: (() => Value) | undefined
  readonly list?: (() => Array<Value> | Sequence) | undefined
  /** The plain value that it stands for in text, arithmetic and JSON. */
  readonly data?: (() => Value) | undefined
  /** Why a statement that ends with it is a loss. */
  readonly unfinished?: string | undefined
  /** The elements that it stands for. */
  readonly target?: Target | undefined
}

/** An object or function of the framework, of JavaScript or of a library. */
export class Host extends Obj {
  constructor(
    readonly name: string,
    readonly does: Behaviour = {}
  ) {
    super()
  }
}

export const isPrimitive = (value: Value): value is Primitive => value === null || typeof value !== "object"
export const isCallable = (value: Value): value is Closure | Host =>
  value instanceof Closure || (value instanceof Host && value.does.call !== undefined)
export const isRecord = (value: Value): value is Obj =>
  value instanceof Obj && !(value instanceof Closure) && !(value instanceof Host)

export const record = (fields: Readonly<Record<string, Value>>): Obj =>
  Object.entries(fields).reduce((all, [key, value]) => all.define(key, value), new Obj())

// biome-ignore lint/suspicious/noConfusingVoidType: a method that returns nothing gives undefined
export type Method = (...args: Array<Value>) => Value | void
export type Methods = Readonly<Record<string, Method>>

export const fn = (method: Method, name = "a function"): Host =>
  new Host(name, { call: (args) => method(...args) ?? undefined })

export const lookUp = <A>(table: Readonly<Record<string, A>>, key: string): A | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined

/** A host object from its table of methods, and of properties that are worked out when read. */
export const api = (
  name: string,
  methods: Methods,
  { fields = {}, ...does }: Behaviour & { readonly fields?: Readonly<Record<string, () => Value>> } = {}
): Host =>
  new Host(name, {
    ...does,
    get: (key) => {
      const method = lookUp(methods, key)
      if (method) return { value: new Host(`${name}.${key}`, { call: (args) => method(...args) as Value }) }
      const field = lookUp(fields, key)
      return field ? { value: field() } : does.get?.(key)
    }
  })

/** The same method under each of some names. */
export const each = <A>(names: string, make: (name: string) => A): Record<string, A> =>
  Object.fromEntries(names.split(" ").map((name) => [name, make(name)]))

/** Methods that each give the same object back, for the next call of a chain. */
export const chaining = (
  methods: Readonly<Record<string, (...args: Array<Value>) => unknown>>,
  self: () => Value
): Methods =>
  each(Object.keys(methods).join(" "), (name) => (...args: Array<Value>) => {
    methods[name]?.(...args)
    return self()
  })

export const ignored = (names: string): Methods => each(names, () => () => undefined)

/** Takes any call and any member, and does nothing: loggers, reporters, browser options. */
export const sink = (name: string): Host => {
  const call = (args: Array<Value>) =>
    args.some((it) => it instanceof Closure) ? unsupported(`A function is given to ${name}, which may call it`) : self
  const self: Host = new Host(name, { get: () => ({ value: self }), call, construct: call })
  return self
}

/** Why a value is not the kind that was wanted. */
export const refuse = (value: Value, wanted: string): never =>
  unsupported(
    value instanceof Unknown
      ? value.reason
      : value instanceof Dynamic || value instanceof Choice
        ? `${wanted} is known only when the test runs`
        : `${wanted} is ${value instanceof Host ? value.name : value === undefined ? "undefined" : "of a kind that steps cannot hold"}`
  )
