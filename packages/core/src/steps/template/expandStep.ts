import { isMatcherList } from "../describeStep.ts"
import type { Matcher } from "../Matcher.ts"
import type { Step } from "../Step.ts"
import type { Pattern, Target } from "../Target.ts"
import { expandXpath, inBody, inCss, inGlob, inRegex, inSelector, inUrl } from "./encoders.ts"
import { type Encode, expandJson, expandText, type Lookup, solePlaceholder } from "./placeholders.ts"

type Expand<Value> = (value: Value, lookup: Lookup) => Value

/** An expansion for each field that needs its own. The schema has already told what each field holds. */
type Rules = Readonly<Record<string, Expand<never> | ((value: never, lookup: Lookup) => unknown)>>

/** Fills in every text, and keeps it a text. */
const texts = (value: unknown, lookup: Lookup): unknown =>
  expandJson(value, (name) => expandText(`{{${name}}}`, lookup))

const expandFields = <Fields extends object>(fields: Fields, rules: Rules, lookupFor: (field: string) => Lookup) => {
  const result = { ...fields }
  for (const [field, value] of Object.entries(fields))
    if (value !== undefined) Reflect.set(result, field, (rules[field] ?? texts)(value as never, lookupFor(field)))
  return result
}

const fields =
  (rules: Rules) =>
  <Fields extends object>(value: Fields, lookup: Lookup) =>
    expandFields(value, rules, () => lookup)

const kept = (value: unknown) => value
const text = (encode: Encode | undefined) => (value: string, lookup: Lookup) => expandText(value, lookup, encode)

/** A placeholder that stands alone gives the whole selector or body. */
const unlessSole =
  (expand: Expand<string>): Expand<string> =>
  (value, lookup) =>
    solePlaceholder(value) === undefined ? expand(value, lookup) : expandText(value, lookup)

const pattern =
  (encode?: Encode): Expand<Pattern> =>
  (value, lookup) =>
    typeof value === "string"
      ? expandText(value, lookup, encode)
      : { ...value, regex: expandText(value.regex, lookup, inRegex) }

const target: Expand<Target> = (value, lookup) => expandFields(value, targetRules, () => lookup)
const targetRules: Rules = {
  ...{ name: pattern(), label: pattern(), text: pattern(), placeholder: pattern(), altText: pattern() },
  ...{ title: pattern(), testId: pattern(), hasText: pattern(), hasNotText: pattern() },
  ...{ css: unlessSole(text(inCss)), xpath: unlessSole(expandXpath), selector: unlessSole(text(inSelector)) },
  ...{ within: target, frame: target, has: target, hasNot: target, and: target, or: target }
}

const matcher: Expand<Matcher> = (value, lookup) => {
  if (typeof value === "string") {
    const filled = expandJson(value, lookup)
    // A value that is an object is compared with, and never read as conditions.
    return typeof filled === "string" || typeof filled === "number" ? filled : { equals: filled }
  }
  if (typeof value !== "object" || value === null) return value
  return isMatcherList(value) ? value.map((item) => matcher(item, lookup)) : conditions(value, lookup)
}
const json = (value: unknown, lookup: Lookup) => expandJson(value, lookup)
/** In a list of texts to find, an item may be a regular expression. */
const contains = (value: unknown, lookup: Lookup) =>
  Array.isArray(value)
    ? value.map((item) => (typeof item?.regex === "string" ? pattern()(item, lookup) : json(item, lookup)))
    : json(value, lookup)
const conditions = fields({
  ...{ equals: json, contains, oneOf: json, schema: kept },
  ...{ regex: text(inRegex), length: matcher, not: matcher, all: matcher },
  each: (value: Readonly<Record<string, Matcher>>, lookup: Lookup) => matchers(value, lookup)
})

/** An app may write a value into its URL encoded or as it is. */
const urlMatcher: Expand<Matcher> = (value, lookup) => {
  if (typeof value !== "string") {
    if (typeof value !== "object" || value === null || isMatcherList(value)) return matcher(value, lookup)
    const { not, all, ...own } = value
    return {
      ...conditions(own, lookup),
      ...(not !== undefined && { not: urlMatcher(not, lookup) }),
      ...(all && { all: all.map((item) => urlMatcher(item, lookup)) })
    }
  }
  const [encoded, plain] = [expandText(value, lookup, inUrl), expandText(value, lookup)]
  return encoded === plain ? plain : { oneOf: [encoded, plain] }
}

const matchers: Expand<Readonly<Record<string, Matcher>>> = (value, lookup) =>
  Object.fromEntries(Object.entries(value).map(([key, item]) => [expandText(key, lookup), matcher(item, lookup)]))

const expectation: Rules = {
  ...{ target, text: matcher, value: matcher, count: matcher, url: urlMatcher, title: matcher, dialog: matcher },
  ...{ attribute: matchers, property: matchers, css: matchers, cookie: matchers, variable: matchers }
}
const message = fields({
  ...{ url: urlMatcher, status: matcher, durationMs: matcher },
  ...{ headers: matchers, json: matchers, text: matcher }
})

const common: Rules = { action: kept, note: kept, as: kept, target }
const sent = { json, expect: message }

const rulesOf = (step: Step): Rules => {
  switch (step.action) {
    case "goto":
    case "openTab":
    case "setCookie":
      return { url: text(inUrl) }
    case "http":
    case "stub": {
      const type = Object.entries(step.headers ?? {}).find(([name]) => name.toLowerCase() === "content-type")?.[1]
      const body: Expand<string> = (value, lookup) => expandText(value, lookup, inBody(expandText(type ?? "", lookup)))
      return { ...sent, url: step.action === "http" ? text(inUrl) : pattern(inGlob), body: unlessSole(body) }
    }
    case "watchRequest":
    case "awaitRequest":
      return { ...sent, url: pattern(inGlob), request: message }
    case "switchTab":
      return { url: pattern(), title: pattern() }
    case "drag":
      return { to: target }
    case "dispatch":
      return { init: json }
    case "download":
      return { fileName: matcher, text: matcher }
    case "script":
      return { code: kept, args: json, expect: matcher }
    case "store":
      return { regex: text(inRegex) }
    case "expect":
      return expectation
    case "if":
    case "try":
    case "retry":
    case "repeat":
      return { condition: fields(expectation), while: fields(expectation), steps: kept, else: kept }
    case "set":
    case "use":
    case "unconverted":
      return { variables: kept, with: kept, group: kept, source: kept, reason: kept }
    default:
      return {}
  }
}

/**
 * Fills in a step's placeholders, each in the way that keeps its value a value where it lands. `lookup` is told the
 * step's field that asks. The values of `set` and `use`, and the branches of `if`, are left for their own turn.
 */
export const expandStep = <S extends Step>(step: S, lookup: (name: string, field: string) => unknown): S =>
  expandFields(step, { ...common, ...rulesOf(step) }, (field) => (name) => lookup(name, field))
