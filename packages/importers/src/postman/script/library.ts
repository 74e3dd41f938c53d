import * as Predicate from "effect/Predicate"
import { escape as escapeRegex } from "effect/RegExp"
import { parseJson } from "../../source/loose.ts"
import { and, matching, not, on, Position, truthOf } from "./conditions.ts"
import type { Output } from "./Output.ts"
import {
  Api,
  aliases,
  api,
  Condition,
  call,
  fixed,
  fn,
  isPlain,
  isScalar,
  join,
  Later,
  lose,
  partOf,
  pathIn,
  toJson,
  variable
} from "./Value.ts"

/** A random number. It can be a part of a text, where only its being new matters. */
export class Random {
  private held: Later | undefined

  asText(output: Output): Later {
    this.held ??= output.keep(variable("fresh.number"))
    return this.held
  }
}

const pure =
  /^(includes|indexOf|startsWith|endsWith|slice|substring|substr|split|trim|toLowerCase|toUpperCase|toString|toFixed|charAt|concat|join|replace|hasOwnProperty|push)$/

const quoted = (text: unknown) => escapeRegex(fixed(text, "A text"))

const onLater = (output: Output, object: Later, name: string, [first]: Array<unknown>) => {
  const holds = () => on(object, { contains: toJson(first) })
  const every = (test: (item: Later) => unknown) => {
    const item = output.fresh("item")
    const truth = truthOf(test(variable(item)))
    const checks = Object.entries(truth instanceof Condition ? truth.checks : {})
    if (checks.length === 0 || checks.some(([path]) => !path.startsWith(item)))
      lose(`${name} tests something else than each item`)
    return on(object, { each: Object.fromEntries(checks.map(([path, it]) => [`$${path.slice(item.length)}`, it])) })
  }
  if (name === "includes" || name === "has") return holds()
  if (name === "indexOf") return new Position(holds())
  if (name === "hasOwnProperty") return on(partOf(object, first), { exists: true })
  if (name === "startsWith") return on(object, matching(new RegExp(`^${quoted(first)}`)))
  if (name === "endsWith") return on(object, matching(new RegExp(`${quoted(first)}$`)))
  if (name === "forEach") return output.forEach(object, (item) => call(first, item))
  if (name === "every") return every((item) => call(first, item))
  if (name === "some") return and(on(object, { type: "array" }), not(every((item) => not(truthOf(call(first, item))))))
  return lose(`${name}() on a value from a response has no counterpart in steps`)
}

export const member = (object: unknown, key: unknown): unknown => {
  if (object instanceof Later) return partOf(object, key)
  const name = fixed(key, "A property's name")
  if (object instanceof Api) return object.get(name)
  if (!Array.isArray(object) && !isPlain(object) && typeof object !== "string")
    lose(`"${name}" is read from a value that is not known`)
  return Object.hasOwn(Object(object), name) ? Reflect.get(Object(object), name) : undefined
}

/** A method of data. Only the listed methods of JavaScript's own are ever applied, and only to fixed values. */
export const invoke = (output: Output, object: unknown, key: unknown, args: Array<unknown>): unknown => {
  const name = fixed(key, "A method's name")
  if (object instanceof Later) return onLater(output, object, name, args)
  if (object instanceof Random) return object
  if (object instanceof RegExp && name === "test") return on(output.hold(args[0]), matching(object))
  if (Array.isArray(object) && (name === "forEach" || name === "map"))
    return object.map((it, index) => call(args[0], it, index))
  if (Array.isArray(object) && name === "includes" && pathIn(args[0]))
    return on(args[0], { oneOf: object.map((it) => toJson(it)) })
  if (object instanceof Api || (isPlain(object) && Object.hasOwn(object, name)))
    return call(member(object, name), ...args)
  const isKnown = isScalar(object) || isPlain(object) || (Array.isArray(object) && object.every(isScalar))
  const method: unknown = isKnown && pure.test(name) && args.every(isScalar) && Reflect.get(Object(object), name)
  if (typeof method !== "function" || Predicate.isNullable(object) || (name === "push" && output.doubt > 0))
    return lose(`${name}() has no counterpart in steps`)
  const result: unknown = Reflect.apply(method, object, args)
  return typeof result === "string" ? join(result) : result
}

const fromTemplate = (value: unknown): unknown => {
  if (typeof value === "string") return value.includes("{{") ? new Later(value) : value
  if (Array.isArray(value)) return value.map(fromTemplate)
  return isPlain(value) ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key, fromTemplate(it)])) : value
}

/** What scripts use of JavaScript's own globals. */
export const library = (output: Output): Record<string, unknown> => {
  const folded =
    (work: (...args: Array<never>) => unknown) =>
    (...given: Array<unknown>) => {
      const args = given.map((it) => (it instanceof Later && it.assumed ? it.assumed.value : it))
      if (args[0] instanceof Random) return args[0]
      return args.every(isScalar)
        ? Reflect.apply(work, undefined, args)
        : lose("Steps cannot compute with a value that varies")
    }
  const now = (form: string) => () => output.keep(variable(form))
  const date = api("Date", { toISOString: now("now"), getTime: now("now.ms") })
  const ignored = fn(() => undefined)
  return {
    undefined,
    console: new Api("console", () => ignored),
    JSON: api("JSON", {
      parse: (text) => {
        const path = pathIn(text)
        if (path && /^response(_\d+)?\.text$/.test(path)) return output.json(path.replace(/\.text$/, ""))
        const parsed = parseJson(text instanceof Later ? text.template : fixed(text, "What is parsed"))
        return parsed === undefined
          ? lose("What is parsed is not fixed JSON")
          : text instanceof Later
            ? fromTemplate(parsed)
            : parsed
      },
      stringify: (value) => {
        // A placeholder that stands alone keeps its value's type, and one beside another is text.
        if (pathIn(value)) return output.keep(join(value, output.keep("")))
        const json = JSON.stringify(toJson(value))
        return json?.includes("{{") ? new Later(json) : json
      }
    }),
    Array: api("Array", { isArray: (it) => (it instanceof Later ? on(it, { type: "array" }) : Array.isArray(it)) }),
    Object: api("Object", {
      keys: (it) => (isPlain(it) ? Object.keys(it) : lose("The keys of a response are listed"))
    }),
    Number: api(
      "Number",
      { isInteger: (it) => on(output.hold(it), { schema: { type: "integer" } }) },
      {},
      folded(Number)
    ),
    String: api("String", { fromCharCode: folded(String.fromCharCode) }, {}, folded(String)),
    Boolean: fn(truthOf),
    Math: api("Math", {
      random: () => new Random(),
      floor: folded(Math.floor),
      round: folded(Math.round),
      ceil: folded(Math.ceil)
    }),
    Date: api("Date", { now: now("now.ms") }, {}, (...args) =>
      args.length === 0 ? date : lose("Dates are computed with")
    ),
    _: api("_", {
      ...aliases("each forEach", (items: unknown, each: unknown) => invoke(output, items, "forEach", [each])),
      random: () => new Random()
    }),
    ...{ parseInt: fn(folded(Number.parseInt)), parseFloat: fn(folded(Number.parseFloat)) },
    ...{ isNaN: fn(folded((it) => Number.isNaN(Number(it)))), encodeURIComponent: fn(folded(encodeURIComponent)) }
  }
}
