import type { Conditions, Matcher } from "@vera/core/steps"
import {
  and,
  bound,
  compare,
  equalTo,
  matching,
  not,
  ofType,
  on,
  opposite,
  present,
  type Truth,
  TypeOf,
  truthOf
} from "./conditions.ts"
import type { Output } from "./Output.ts"
import {
  Api,
  aliases,
  api,
  Condition,
  fixed,
  isPlain,
  isScalar,
  Later,
  lose,
  partOf,
  pathIn,
  toJson,
  variable
} from "./Value.ts"

const listOf = (value: unknown) => (Array.isArray(value) ? value : lose("A list is known only when the test runs"))

/** `pm.expect`, as conditions on variables. */
export const expectOf = (output: Output, given: unknown, flags: ReadonlyArray<string> = []): Api => {
  const has = (flag: string) => flags.includes(flag)
  let held: unknown
  const subject = () => (held ??= output.hold(given))
  const same = () => expectOf(output, held ?? given, flags)
  const assert = (truth: Truth) => {
    output.assert(has("not") ? not(truth) : truth)
    return same()
  }
  const check = (matcher: Matcher) => assert(on(subject(), matcher))
  // Chai takes no text for a number. Postman's variables are all text here, whatever they were there.
  const strict = given instanceof Later && given.onAsked ? undefined : true
  const measured = (matcher: Conditions) => check(has("length") ? { length: matcher } : { ...matcher, strict })
  const limit = (kind: Parameters<typeof bound>[0]) => (value: unknown) => measured(bound(kind, value))
  const is = (value: unknown) =>
    given instanceof Condition || given instanceof TypeOf ? assert(compare("===", given, value)) : check(equalTo(value))
  const flagged = (flag: string) => () => expectOf(output, held ?? given, [...flags, flag])
  const includes = (value: unknown) => ({ contains: toJson(value), strict: true })

  const property = (name: unknown, ...value: Array<unknown>) => {
    const holder = output.hold(subject())
    const part = has("nested") ? variable(`${pathIn(holder)}.${fixed(name, "A path")}`) : partOf(holder, name)
    assert(on(part, value.length > 0 ? equalTo(value[0]) : { exists: true }))
    return expectOf(
      output,
      part,
      flags.filter((it) => it === "not" || it === "deep")
    )
  }
  const keys = (...names: Array<unknown>) => {
    const required = names.flatMap((it) => (isPlain(it) ? Object.keys(it) : it)).map((it) => fixed(it, "A key"))
    const maxProperties = has("include") ? {} : { maxProperties: required.length }
    const rule = has("any") ? { anyOf: required.map((key) => ({ required: [key] })) } : { required, ...maxProperties }
    if (has("not")) output.assert(on(subject(), present))
    return check({ schema: { type: "object", ...rule } })
  }
  const members = (items: unknown) => {
    if (has("ordered")) return has("include") ? lose("include.ordered.members has no counterpart in steps") : is(items)
    return check({ all: listOf(items).map(includes), length: has("include") ? undefined : listOf(items).length })
  }
  const include = (value: unknown) =>
    Array.isArray(given) && !isScalar(value) && pathIn(value)
      ? assert(on(value, { oneOf: given.map((it) => toJson(it)), strict: true }))
      : // In text, chai looks for a number as text.
        check(typeof value === "number" ? { contains: value } : includes(value))
  /** A word that may be called, or lead on to another. */
  const either = (flag: string, method: Api["call"]) => () => new Api("pm.expect", flagged(flag)().get, method)

  return api(
    "pm.expect",
    {
      ...aliases("equal equals eq eql eqls", (value: unknown) =>
        has("length") ? check({ length: equalTo(value) }) : is(value)
      ),
      ...aliases("above gt greaterThan", limit("gt")),
      ...aliases("below lt lessThan", limit("lt")),
      ...aliases("least gte greaterThanOrEqual", limit("gte")),
      ...aliases("most lte lessThanOrEqual", limit("lte")),
      within: (low, high) => measured({ ...bound("gte", low), ...bound("lte", high) }),
      closeTo: (value, by) =>
        measured({ ...bound("gte", Number(value) - Number(by)), ...bound("lte", Number(value) + Number(by)) }),
      ...aliases("property ownProperty haveOwnProperty", property),
      ...aliases("keys key", keys),
      ...aliases("match matches", (regex: unknown) => check(matching(regex))),
      ...aliases("instanceof instanceOf", (type: unknown) =>
        check(ofType(type instanceof Api ? type.name.toLowerCase() : ""))
      ),
      string: include,
      members,
      oneOf: (items) => check({ oneOf: listOf(items).map((it) => toJson(it)), strict: true }),
      jsonSchema: (schema) => check({ schema: toJson(schema, String) })
    },
    {
      ...aliases("to be been is that which and has have with at of same but does still also own all itself", same),
      ...Object.fromEntries(["not", "deep", "nested", "any", "ordered"].map((flag) => [flag, flagged(flag)])),
      ...aliases(
        "a an",
        either("a", (type) => check(ofType(fixed(type, "A type").toLowerCase())))
      ),
      ...aliases("include includes contain contains", either("include", include)),
      ...aliases(
        "length lengthOf",
        either("length", (count) => check({ length: { equals: toJson(count) } }))
      ),
      ok: () => assert(truthOf(given instanceof Condition ? given : subject())),
      true: () => is(true),
      false: () => is(false),
      null: () => is(null),
      undefined: () => is(undefined),
      ...aliases("exist exists", () => check(present)),
      empty: () => {
        // Chai throws on what is neither text, a list nor an object, negated or not.
        const empty = { oneOf: ["", [], {}], strict: true }
        const kind = on(subject(), { schema: { type: ["string", "array", "object"] } })
        output.assert(has("not") ? and(on(subject(), opposite(empty)), kind) : on(subject(), empty))
        return same()
      }
    }
  )
}
