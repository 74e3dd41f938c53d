import type { Matcher } from "./Matcher.ts"
import type { Expectation, Step } from "./Step.ts"
import { type Pattern, type Target, ways } from "./Target.ts"

const maxLength = 200

const describePattern = (pattern: Pattern) =>
  typeof pattern === "string" ? JSON.stringify(pattern) : `/${pattern.regex}/${pattern.flags ?? ""}`

const words = (...parts: ReadonlyArray<string | false | undefined>) => parts.filter(Boolean).join(" ")

/** A target in a few words, such as `button "Pay" in testId "cart"`. */
export const describeTarget = (target: Target): string => {
  const nested = (word: string, other: Target | undefined) => other && `${word} (${describeTarget(other)})`
  const text = (word: string, pattern: Pattern | undefined) =>
    pattern !== undefined && words(word, describePattern(pattern))
  const states = (["checked", "disabled", "expanded", "pressed", "selected", "visible"] as const).map(
    (state) => target[state] !== undefined && (target[state] ? state : `not ${state}`)
  )
  const finds = ways.some((way) => target[way] !== undefined)
  return words(
    !finds && target.within && describeTarget(target.within),
    ...ways.map((way) => (way === "role" ? target.role : text(way, target[way]))),
    text("", target.name),
    target.level !== undefined && `level ${target.level}`,
    ...states,
    text("with text", target.hasText),
    text("without text", target.hasNotText),
    nested("with", target.has),
    nested("without", target.hasNot),
    nested("and", target.and),
    nested("or", target.or),
    target.nth !== undefined && `nth ${target.nth}`,
    finds && target.within && `in ${describeTarget(target.within)}`,
    target.frame && `in frame ${describeTarget(target.frame)}`
  )
}

export const isMatcherList = (matcher: Matcher): matcher is ReadonlyArray<Matcher> => Array.isArray(matcher)

/** A matcher in a few words, such as `contains "paid" and length gt 4`. */
export const describeMatcher = (matcher: Matcher): string => {
  if (typeof matcher !== "object" || matcher === null) return JSON.stringify(matcher)
  if (isMatcherList(matcher)) return `[${matcher.map(describeMatcher).join(", ")}]`
  const { equals, regex, flags, ignoreCase, strict: _, length, not, schema, all = [], each = {}, ...others } = matcher
  const conditions = [
    equals !== undefined && JSON.stringify(equals),
    regex !== undefined && describePattern({ regex, flags }),
    ...Object.entries(others).map(([name, value]) => value !== undefined && `${name} ${JSON.stringify(value)}`),
    length !== undefined && `length ${describeMatcher(length)}`,
    schema !== undefined && "valid against the schema",
    not !== undefined && `not ${describeMatcher(not)}`,
    ...all.map(describeMatcher),
    ...Object.entries(each).map(([path, it]) => `in each item, ${path} ${describeMatcher(it)}`)
  ]
  return words(conditions.filter(Boolean).join(" and "), ignoreCase && "in any case")
}

const describeExpectation = (expectation: Expectation) => {
  const { target } = expectation
  const states = ["visible", "attached", "enabled", "editable", "checked", "focused", "empty", "inViewport"] as const
  return words(
    target && describeTarget(target),
    ...states.map((state) => expectation[state] !== undefined && (expectation[state] ? state : `not ${state}`)),
    ...(["text", "count", "url", "title", "dialog"] as const).map((name) => {
      const matcher = expectation[name]
      return matcher !== undefined && `${name} ${describeMatcher(matcher)}`
    }),
    expectation.value !== undefined && "value",
    ...(["attribute", "property", "css", "hasClass", "cookie", "variable"] as const).map(
      (name) => expectation[name] && `${name} ${Object.keys(expectation[name]).join(", ")}`
    )
  )
}

const detailOf = (step: Step): string | undefined => {
  const target = "target" in step && step.target ? describeTarget(step.target) : undefined
  switch (step.action) {
    case "goto":
    case "openTab":
      return step.url
    case "http":
      return `${step.method?.toUpperCase() ?? "GET"} ${step.url}`
    case "stub":
    case "watchRequest":
    case "awaitRequest":
      return words(step.method, step.url && describePattern(step.url), step.action === "awaitRequest" && step.name)
    case "expect":
      return describeExpectation(step)
    case "if":
      return describeExpectation(step.condition)
    case "repeat":
      return words(
        step.times !== undefined && `${step.times} times`,
        step.while && `while ${describeExpectation(step.while)}`
      )
    case "key":
      return `${step.key} ${step.do}`
    case "mouse":
      return words(step.do, step.x !== undefined && `${step.x}, ${step.y}`)
    case "press":
      return words(step.key, target && `in ${target}`)
    case "dispatch":
      return `${step.event} to ${target}`
    case "drag":
      return `${target} to ${describeTarget(step.to)}`
    case "store":
      return words(step.from ?? "text", step.name, target && `of ${target}`, `as ${step.as}`)
    case "set":
      return Object.keys(step.variables).join(", ")
    case "use":
      return step.group
    case "dialog":
      return step.accept === false ? "dismiss" : "accept"
    case "viewport":
      return `${step.width}×${step.height}`
    case "setCookie":
    case "clearCookies":
    case "screenshot":
      return step.name ?? target
    case "permissions":
      return step.grant.join(", ")
    case "wait":
      return words(step.until && `until ${step.until}`, step.ms !== undefined && `${step.ms} ms`)
    case "unconverted":
      return step.source
    default:
      return target
  }
}

/** One line, such as `click button "Pay"`. It leaves out what a step types, since that may be a password. */
export const describeStep = (step: Step): string => {
  const line = words(step.action, detailOf(step)).replace(/\s+/g, " ")
  // Cut between words, so that no part of a value is left for a redactor to miss.
  return line.length > maxLength ? `${line.slice(0, line.lastIndexOf(" ", maxLength))} …` : line
}
