import { canonical } from "@vera/core/plain"
import { awaited } from "../language/calls.ts"
import { fieldsOf, fixedText, member } from "../language/members.ts"
import { atPath } from "../library/lodash.ts"
import { hasKey } from "../library/questions.ts"
import type { Run } from "../Run.ts"
import { on, pathIn } from "../value/Condition.ts"
import { codeOf, flag, isStatic, js, plainOf } from "../value/residual.ts"
import {
  api,
  Dynamic,
  each,
  Host,
  isPrimitive,
  isRecord,
  lookUp,
  type Methods,
  unsupported,
  type Value
} from "../value/Value.ts"
import { type Check, checks, demand, expectNear, expectWithin } from "./checks.ts"
import { ask, expectTrue, expectValue, negatedIf } from "./expectations.ts"

export interface Claim {
  readonly name: string
  readonly args: Array<Value>
  /** The words before it, such as `not` and `deep`. */
  readonly flags: ReadonlySet<string>
}

/** Makes an assertion on a framework's own kind of subject, and gives the subject of the next. Nothing if it has none by that name. */
export type Plugin = (subject: Value, claim: Claim) => { readonly subject: Value } | undefined

const fillers = new Set("to be been is that which and has have with at of same but does still also itself".split(" "))
const flagNames = new Set("not deep nested own ordered any all".split(" "))
/** Words that assert when they end a chain, and qualify another when they do not. */
const twofold = /^(include|contain)s?$|^(an?|length(Of)?)$/
const properties =
  /^(ok|true|false|null|undefined|exists?|empty|NaN|visible|hidden|selected|checked|enabled|disabled|focused)$/

const aliases: Record<string, Check> = {
  ...each("above gt greaterThan", () => checks.gt),
  ...each("least gte greaterThanOrEqual", () => checks.gte),
  ...each("below lt lessThan", () => checks.lt),
  ...each("most lte lessThanOrEqual", () => checks.lte),
  ...each("include includes contain contains", () => checks.include),
  string: checks.containText,
  ...each("match matches", () => checks.match),
  ...each("eql eqls", () => checks.equal),
  ...each("a an", () => checks.type),
  ...each("exist exists", () => checks.present),
  ok: checks.truthy,
  empty: checks.empty,
  oneOf: checks.oneOf
}
const constants: Record<string, Value> = { true: true, false: false, null: null, undefined: undefined }

/** The assertions that `length` before them turns to the subject's length. */
const measuring = /^(above|below|least|most|within|[gl]te?|(greater|less)Than(OrEqual)?)$/

const expectMembers = (run: Run, subject: Value, { args: [given], flags }: Claim) => {
  const [isNegated, isPart] = [flags.has("not"), flags.has("include")]
  if (flags.has("ordered"))
    return isPart
      ? unsupported("include.ordered.members has no counterpart in steps")
      : checks.equal(run, subject, given, isNegated)
  const isKnown = Array.isArray(given) && isStatic(given) && (flags.has("deep") || given.every(isPrimitive))
  if (isKnown && given.length > 0 && new Set(given.map((it) => canonical(plainOf(it)))).size === given.length) {
    const all = given.map((it) => ({ contains: run.json(it) }))
    const matcher = { all, length: isPart ? undefined : given.length }
    return expectValue(run, subject, { type: "array", ...negatedIf(isNegated, matcher) })
  }
  if (flags.has("deep")) return unsupported("deep.members needs a list of known values that all differ")
  demand(run, subject, "array")
  if (isPart) return expectTrue(run, flag(js`${given}.every((item) => ${subject}.includes(item))`), isNegated)
  const sorted = (list: Value) => new Dynamic(js`[...${list}].sort()`)
  return expectValue(run, sorted(subject), negatedIf(isNegated, { equals: run.json(sorted(given)) }))
}

/** Makes one of Chai's assertions, and gives the subject of the next. */
export const claim = (run: Run, given: Value, made: Claim, plugin?: Plugin): Value => {
  const own = plugin?.(given, made)
  if (own) return own.subject
  const { name, args, flags } = made
  const subject = flags.has("length") && measuring.test(name) ? member(run, given, "length") : given
  const isNegated = flags.has("not")
  const [first, second] = args
  const check = lookUp(aliases, name)
  if (check === checks.include && flags.has("nested")) unsupported("nested.include has no counterpart in steps")
  // Without `deep` Chai looks in a list for the very object, and no list from outside the test holds that.
  if (check === checks.include && !flags.has("deep") && !isNegated && isRecord(first) && subject instanceof Dynamic)
    demand(run, subject, "object")
  if (check && !(name === "oneOf" && flags.has("include"))) check(run, subject, first, isNegated)
  else if (Object.hasOwn(constants, name)) checks.equal(run, subject, constants[name], isNegated)
  else if (/^(eq|equals?)$/.test(name)) (flags.has("deep") ? checks.equal : checks.same)(run, subject, first, isNegated)
  else if (/^length(Of)?$/.test(name)) checks.length(run, subject, first, isNegated)
  else if (/^(closeTo|approximately)$/.test(name))
    typeof first === "number" && typeof second === "number"
      ? expectWithin(run, subject, first - second, first + second, isNegated)
      : expectNear(run, subject, first, js` <= ${second}`, isNegated)
  else if (name === "within") expectWithin(run, subject, first, second, isNegated)
  else if (/^instanceof$/i.test(name) && first instanceof Host && first.name === "Array")
    checks.type(run, subject, "array", isNegated)
  else if (/^(property|ownProperty|haveOwnProperty)$/.test(name)) {
    const isData = subject instanceof Dynamic
    if (isData && isNegated && !subject.facts.remote) checks.present(run, subject, undefined, false)
    const has =
      isData && !flags.has("nested")
        ? ask(run, subject, (it) => `${codeOf(first)} in Object(${it})`, hasKey(run, subject, first))
        : undefined
    if (has && args.length < 2) expectTrue(run, has, isNegated)
    if (has && args.length < 2 && isNegated) return subject
    const value = flags.has("nested") ? atPath(run, subject, first) : member(run, subject, first)
    if (args.length > 1) (flags.has("deep") ? checks.equal : checks.same)(run, value, second, isNegated)
    else if (!has) checks.equal(run, value, undefined, !isNegated)
    return args.length > 1 && flags.has("should") ? subject : value
  } else if (/^keys?$/.test(name)) {
    const wanted = args.flatMap((it) =>
      Array.isArray(it) ? it : isRecord(it) ? fieldsOf(run, it).map(([key]) => key) : [it]
    )
    const keys = isRecord(subject)
      ? fieldsOf(run, subject).map(([key]) => key)
      : new Dynamic(js`Object.keys(${subject})`)
    const found = `${codeOf(wanted)}.${flags.has("any") ? "some" : "every"}((key) => ${codeOf(keys)}.includes(key))`
    const isExact = !flags.has("include") && !flags.has("any")
    const rule = flags.has("any")
      ? { anyOf: wanted.map((key) => ({ required: [key] })) }
      : { required: wanted, maxProperties: isExact ? wanted.length : undefined }
    const condition =
      wanted.every((it) => typeof it === "string") && on(subject, { schema: { type: "object", ...rule } })
    const code = isExact ? found + js` && ${keys}.length === ${wanted.length}` : found
    expectTrue(run, flag(code, condition ? { ...condition, holder: pathIn(subject) } : undefined), isNegated)
  } else if (name === "members") expectMembers(run, subject, made)
  else unsupported(`The assertion "${name}" has no counterpart in steps`)
  return given
}

const flagOf = (word: string) =>
  /^(include|contain)/.test(word) ? "include" : word.startsWith("length") ? "length" : word

/** The assertion that a text such as `not.have.length.above` names. */
export const parseClaim = (run: Run, chain: Value, args: Array<Value>): Claim => {
  const words = fixedText(run, chain, "An assertion's name").split(".")
  return { name: words.pop() ?? "", args, flags: new Set([...words.map(flagOf), "should"]) }
}

/** @param words The properties that assert, beside Chai's own. */
export const chaiExpect = (run: Run, actual: Value, plugin?: Plugin, words: ReadonlyArray<string> = []): Host => {
  const chain = (subject: Value, flags: ReadonlySet<string>, pending?: string, isAfterProperty = false): Host => {
    const make = (name: string, args: Array<Value>) => chain(claim(run, subject, { name, args, flags }, plugin), flags)
    return new Host("an assertion", {
      // Plugins let a property that asserts be called as well.
      call: (args) =>
        pending
          ? make(pending, args)
          : isAfterProperty
            ? chain(subject, flags)
            : unsupported("A word of an assertion is called that is no method"),
      get: (word) => {
        if (word === "then") return undefined
        if (pending && !twofold.test(pending)) unsupported(`The assertion "${pending}" has no counterpart in steps`)
        const all = pending ? new Set([...flags, flagOf(pending)]) : flags
        if (fillers.has(word)) return { value: chain(subject, all) }
        if (flagNames.has(word)) return { value: chain(subject, new Set([...all, word])) }
        if (properties.test(word) || words.includes(word))
          return {
            value: chain(claim(run, subject, { name: word, args: [], flags: all }, plugin), all, undefined, true)
          }
        return { value: chain(subject, all, word) }
      },
      unfinished: pending && `The assertion "${pending}" has no counterpart in steps`
    })
  }
  return chain(awaited(run, actual), new Set())
}

const assertions = (run: Run, equal: Check, match: Check): Methods => {
  const pair = (name: string, opposite: string, check: Check, fixed?: { value: Value }): Methods => ({
    ...each(
      name,
      () => (actual: Value, expected: Value) => check(run, awaited(run, actual), fixed ? fixed.value : expected, false)
    ),
    ...each(
      opposite,
      () => (actual: Value, expected: Value) => check(run, awaited(run, actual), fixed ? fixed.value : expected, true)
    )
  })
  const typed = (type: string) => pair(`is${type}`, `isNot${type}`, checks.type, { value: type })
  return {
    ...pair("ok isOk", "notOk isNotOk", checks.truthy),
    ...pair("equal", "notEqual", equal),
    ...pair("strictEqual", "notStrictEqual", checks.same),
    ...pair("deepEqual deepStrictEqual", "notDeepEqual notDeepStrictEqual", checks.equal),
    ...pair("match", "notMatch doesNotMatch", match),
    ...pair("include", "notInclude", checks.include),
    ...pair("exists", "notExists", checks.present),
    ...pair("isEmpty", "isNotEmpty", checks.empty),
    ...pair("typeOf", "notTypeOf", checks.type),
    ...pair("isTrue", "isNotTrue", checks.equal, { value: true }),
    ...pair("isFalse", "isNotFalse", checks.equal, { value: false }),
    ...pair("isNull", "isNotNull", checks.equal, { value: null }),
    ...pair("isUndefined", "isDefined", checks.equal, { value: undefined }),
    ...Object.assign({}, ...["Object", "Array", "String", "Number", "Boolean"].map(typed)),
    isAbove: (a, b) => checks.gt(run, a, b, false),
    isAtLeast: (a, b) => checks.gte(run, a, b, false),
    isBelow: (a, b) => checks.lt(run, a, b, false),
    isAtMost: (a, b) => checks.lte(run, a, b, false),
    lengthOf: (a, b) => checks.length(run, a, b, false),
    fail: (message) => run.fail(message)
  }
}

export const nodeAssert = (run: Run, isStrict: boolean, match: Check = checks.matchText): Host =>
  api("assert", assertions(run, isStrict ? checks.same : checks.loose, match), {
    fields: { strict: () => nodeAssert(run, true) },
    call: ([value]) => expectTrue(run, value)
  })

export const chaiAssert = (run: Run): Host => nodeAssert(run, false, checks.match)
