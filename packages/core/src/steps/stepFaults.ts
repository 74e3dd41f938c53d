import { isMatcherList } from "./describeStep.ts"
import type { Matcher } from "./Matcher.ts"
import type { ResponseCheck } from "./networkSteps.ts"
import type { Expectation, Step } from "./Step.ts"
import { type Pattern, relations, type Target, ways } from "./Target.ts"

type Faults = ReadonlyArray<string>

const given = <Fields extends object>(value: Fields, names: ReadonlyArray<keyof Fields & string>) =>
  names.filter((name) => value[name] !== undefined)
const when = (isFaulty: unknown, message: string): Faults => (isFaulty ? [message] : [])

const syntaxFaults = (what: string, compile: () => unknown): Faults => {
  try {
    compile()
    return []
  } catch (error) {
    // A page with a content security policy may compile no code at all, which says nothing of this code.
    return error instanceof SyntaxError ? [`${what} cannot be read: ${error.message}.`] : []
  }
}

const patternFaults = (pattern: Pattern | undefined): Faults =>
  typeof pattern === "object"
    ? syntaxFaults("A regular expression", () => new RegExp(pattern.regex, pattern.flags))
    : []

const roleFields = ["name", "level", "checked", "disabled", "expanded", "pressed", "selected", "includeHidden"] as const
const patternFields = ["name", "label", "text", "placeholder", "altText", "title", "testId"] as const

const targetFaults = (target: Target | undefined): Faults => {
  if (!target) return []
  const found = given(target, ways)
  const stray = target.role === undefined ? given(target, roleFields) : []
  return [
    ...when(
      found.length > 1,
      `A target has one way to find elements, and this has ${found.join(" and ")}. Join two targets with "and", or filter with "hasText".`
    ),
    ...when(found.length === 0 && !target.within, `A target needs one of ${ways.join(", ")}.`),
    ...when(stray.length > 0, `A target's "${stray[0]}" needs a "role".`),
    ...when(
      target.role !== undefined && !/^[a-z-]+$/i.test(target.role),
      `A target's "role" is one word, such as button.`
    ),
    ...when(
      target.frame && target.within,
      `A target has "frame" or "within", not both. Put "frame" on the outermost "within".`
    ),
    ...[...patternFields, ...(["hasText", "hasNotText"] as const)].flatMap((name) => patternFaults(target[name])),
    ...relations.flatMap((name) => targetFaults(target[name]))
  ]
}

/** Such a path would be read as a key that nothing has, and what is absent satisfies any `not`. */
const pathFaults = (byPath: Readonly<Record<string, unknown>> | undefined): Faults =>
  when(
    Object.keys(byPath ?? {}).some((path) =>
      /\[(\*?\]|\?|-?\d*:)|(^|\.)\*($|[.[])|\.\./.test(path.replace(/\["[^"]*"\]|\['[^']*'\]/g, "[0]"))
    ),
    `A path names one value, with no wildcard, filter or slice. To check every item of a list, use "each".`
  )

const matcherFaults = (matcher: Matcher | undefined): Faults => {
  if (typeof matcher !== "object" || matcher === null) return []
  if (isMatcherList(matcher)) return matcher.flatMap(matcherFaults)
  const { flags, ignoreCase: _, strict: __, ...conditions } = matcher
  const isEmpty = Object.values(conditions).every((condition) => condition === undefined)
  const emptyList = (["all", "each", "oneOf"] as const).find((name) => Object.keys(matcher[name] ?? [1]).length === 0)
  return [
    ...when(isEmpty, `A matcher has no condition, so anything would pass. To compare with an object, use "equals".`),
    ...when(emptyList, `A matcher's "${emptyList}" is empty, so it checks nothing.`),
    ...pathFaults(matcher.each),
    ...patternFaults(matcher.regex === undefined ? undefined : { regex: matcher.regex, flags }),
    ...[matcher.length, matcher.not, matcher.all, ...Object.values(matcher.each ?? {})].flatMap(matcherFaults)
  ]
}

/** A list never equals one value, so `not` with a list would hold of anything. */
const singleFaults = (name: string, matcher: Matcher | undefined): Faults => {
  if (typeof matcher !== "object" || matcher === null) return []
  if (isMatcherList(matcher)) return [`"${name}" is one value, and never a list. For a choice, use "oneOf".`]
  return [matcher.not, ...(matcher.all ?? [])].flatMap((inner) => singleFaults(name, inner))
}

const states = ["visible", "attached", "enabled", "editable", "checked", "focused", "empty", "inViewport"] as const
const valuesOf = <Value>(...records: ReadonlyArray<Readonly<Record<string, Value>> | undefined>) =>
  records.flatMap((record) => Object.values(record ?? {}))

const expectationFaults = (expectation: Expectation): Faults => {
  const { target, text, value, count, attribute, property, css, url, title, dialog, cookie, variable } = expectation
  const ofElement = [text, value, count, ...valuesOf(attribute, property, css)].filter((one) => one !== undefined)
  const ofPage = [url, title, dialog, ...valuesOf(cookie, variable)].filter((one) => one !== undefined)
  const elementChecks = ofElement.length + given(expectation, states).length + valuesOf(expectation.hasClass).length
  return [
    ...when(target && elementChecks === 0, `Nothing is expected of the target. Add a check, such as "visible": true.`),
    ...when(!target && elementChecks > 0, `A check of an element needs a "target".`),
    ...when(
      !target && elementChecks + ofPage.length === 0,
      `Nothing is expected. Add a "target" and a check, or a check such as "url".`
    ),
    ...Object.entries({ count, url, title, dialog }).flatMap((entry) => singleFaults(...entry)),
    ...pathFaults(variable),
    ...[...ofElement, ...ofPage].flatMap(matcherFaults)
  ]
}

const messageFaults = (check: (ResponseCheck & { readonly url?: Matcher | undefined }) | undefined): Faults => [
  ...(["url", "status", "text", "durationMs"] as const).flatMap((name) => [
    ...singleFaults(name, check?.[name]),
    ...matcherFaults(check?.[name])
  ]),
  ...pathFaults(check?.json),
  ...valuesOf(check?.headers, check?.json).flatMap(matcherFaults)
]

const atMostOne = (names: ReadonlyArray<string>) => when(names.length > 1, `Give only one of ${names.join(" and ")}.`)

const AsyncFunction = (async () => {}).constructor

/** The function that a script step stands for. Making it checks its syntax and runs none of it. */
export const compileScript = (parameters: string, code: string): ((...values: Array<unknown>) => Promise<unknown>) =>
  AsyncFunction(parameters, code)

const ownFaults = (step: Step): Faults => {
  switch (step.action) {
    case "expect":
      return expectationFaults(step)
    case "if":
      return [...targetFaults(step.condition.target), ...expectationFaults(step.condition)]
    case "repeat":
      return step.while
        ? [...targetFaults(step.while.target), ...expectationFaults(step.while)]
        : when(step.times === undefined, `Give "times", "while" or both.`)
    case "mouse":
      return when((step.x === undefined) !== (step.y === undefined), `Give both "x" and "y", or neither.`)
    case "drag":
      return targetFaults(step.to)
    case "download":
      return [step.fileName, step.text].flatMap(matcherFaults)
    case "switchTab":
      return [step.url, step.title].flatMap(patternFaults)
    case "scroll":
      return when(!step.target && !step.to, `Give "target", "to" or both.`)
    case "type":
      return when(step.append && !step.target, `"append" needs a "target".`)
    case "wait":
      return when(step.ms === undefined && !step.until, `Give "ms" or "until".`)
    case "script":
      return [
        ...syntaxFaults("The script", () => compileScript("args, element", step.code)),
        ...when(
          step.onLoad && given(step, ["target", "expect", "as"]).length > 0,
          `A script with "onLoad" runs later, so it cannot have "target", "expect" or "as".`
        ),
        ...when(step.all && !step.target, `"all" needs a "target".`),
        ...matcherFaults(step.expect)
      ]
    case "store": {
      const { from = "text", target, name, regex } = step
      return [
        ...when(
          !target && !["url", "title", "cookie", "variable", "cookies", "console"].includes(from),
          `Storing "${from}" needs a "target".`
        ),
        ...when(
          name === undefined && ["attribute", "cookie", "variable"].includes(from),
          `Storing "${from}" needs a "name".`
        ),
        ...patternFaults(regex === undefined ? undefined : { regex })
      ]
    }
    case "http":
      return [
        ...atMostOne(given(step, ["json", "form", "multipart", "body"])),
        ...messageFaults(step.expect),
        ...storeFaults(step)
      ]
    case "stub":
      return [...atMostOne(given(step, ["json", "body"])), ...patternFaults(step.url)]
    case "watchRequest":
      return patternFaults(step.url)
    case "awaitRequest":
      return [
        ...when(given(step, ["name", "url"]).length !== 1, `Give either "name" or "url".`),
        ...patternFaults(step.url),
        ...[step.request, step.expect].flatMap(messageFaults),
        ...storeFaults(step)
      ]
    default:
      return []
  }
}

const storeFaults = ({ store }: { readonly store?: Readonly<Record<string, string>> | undefined }): Faults =>
  valuesOf(store).flatMap((path) =>
    when(
      !/^\$$|^(status|text|url|durationMs|headers|json|body|request)($|[.[])/.test(path),
      `"store" cannot read "${path}". Start with status, text, url, durationMs, headers, json, body or request.`
    )
  )

/** What is wrong with one step whatever its test, beyond what the schema can say. */
export const stepFaults = (step: Step): Faults => [
  ...targetFaults("target" in step ? step.target : undefined),
  ...ownFaults(step)
]
