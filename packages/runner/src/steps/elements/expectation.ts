import { describeTarget, type Expectation, isMatcherList, type Matcher, type Target } from "@vera/core/steps"
import { firstMismatch, mismatch } from "../match/matches.ts"
import { absoluteUrls } from "../match/urlMatching.ts"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"
import { ambiguous, missing, toucherOf, unusable } from "./awaitElement.ts"
import { ElementWatch } from "./ElementWatch.ts"
import type { Reading, Wanted } from "./readElements.ts"

const judgedStates = ["visible", "enabled", "editable", "checked"] as const
const allStates = [...judgedStates, "attached", "focused", "empty", "inViewport"] as const
/** As in Playwright, only these can be denied of an element that is not there. */
const statesOfNothing: ReadonlyArray<string> = ["visible", "attached", "inViewport"]
const pollMs = 20

const wantsList = (matcher: Matcher | undefined): boolean => {
  if (typeof matcher !== "object" || matcher === null) return false
  if (isMatcherList(matcher)) return true
  return [matcher.equals, matcher.contains, matcher.oneOf?.[0]].some(Array.isArray) || wantsList(matcher.not)
}

const wantedBy = (expectation: Expectation): Wanted => {
  const { text, value, attribute, property, css, hasClass, focused, empty, inViewport } = expectation
  return {
    states: judgedStates.filter((state) => expectation[state] !== undefined),
    [wantsList(text) ? "texts" : "text"]: text !== undefined,
    [wantsList(value) ? "values" : "value"]: value !== undefined,
    attribute: attribute && Object.keys(attribute),
    property: property && Object.keys(property),
    css: css && Object.keys(css),
    classes: hasClass !== undefined,
    focused: focused !== undefined,
    empty: empty !== undefined,
    inViewport: inViewport !== undefined
  }
}

const check = (matcher: Matcher | undefined, judge: (matcher: Matcher) => StepFailed | undefined) =>
  matcher === undefined ? undefined : judge(matcher)

const judgeElements = (expectation: Expectation, target: Target, reading: Reading): StepFailed | undefined => {
  const { text, value, attribute, property, css, hasClass, count } = expectation
  const name = describeTarget(target)
  const isList = wantsList(text)
  const states = allStates.filter((state) => expectation[state] !== undefined)
  const readsOne = [isList ? undefined : text, value, attribute, property, css, hasClass].some(
    (one) => one !== undefined
  )
  if (reading.error) return unusable(target, reading.error)
  if (reading.count > 1 && (readsOne || states.length > 0)) return ambiguous(target, reading.count)
  const ofAll =
    check(count, (matcher) => mismatch(`The count of ${name}`, matcher, reading.count, "loose")) ??
    check(isList ? text : undefined, (matcher) => mismatch(`The text of ${name}`, matcher, reading.texts, "prose"))
  if (reading.count === 0) {
    const needsOne = readsOne || states.some((state) => expectation[state] || !statesOfNothing.includes(state))
    return needsOne || ofAll ? missing(target, ofAll?.facts.expected) : undefined
  }
  const seenState = { ...reading, attached: true }
  const wrong = states.find((state) => seenState[state] !== expectation[state])
  const isPassword = reading.inputType === "password"
  const named = (kind: "attribute" | "property" | "css") =>
    firstMismatch(expectation[kind], (key, matcher) => {
      const isPrivate = isPassword && /value|html/i.test(key)
      const comparison = kind === "property" ? "json" : "loose"
      return mismatch(`The ${kind} "${key}" of ${name}`, matcher, reading[kind]?.[key], comparison, isPrivate)
    })
  const claim = (holds: boolean | undefined, what: string) => (holds ? what : `not ${what}`)
  return (
    ofAll ??
    (wrong &&
      new StepFailed("assertion", `The element ${name} is ${claim(seenState[wrong], wrong)}.`, {
        expected: claim(expectation[wrong], wrong),
        seen: claim(seenState[wrong], wrong)
      })) ??
    check(isList ? undefined : text, (matcher) => mismatch(`The text of ${name}`, matcher, reading.text, "prose")) ??
    check(value, (matcher) => mismatch(`The value of ${name}`, matcher, reading.value, "loose", isPassword)) ??
    named("attribute") ??
    named("property") ??
    named("css") ??
    firstMismatch(hasClass, (key, isWanted) => {
      const matcher = isWanted ? { contains: key } : { not: { contains: key } }
      return mismatch(`The class list of ${name}`, matcher, reading.classes, "json")
    })
  )
}

/** Why an expectation does not hold by the end of the step's time, or undefined as soon as it does. */
export const awaitExpectation = async (
  expectation: Expectation,
  context: StepContext
): Promise<StepFailed | undefined> => {
  const { target, url, title, dialog, cookie, variable } = expectation
  const { wait, scope, cookies, setting } = context
  const ofVariables = firstMismatch(variable, (name, matcher) => {
    const held = scope.find(name)
    return mismatch(`The variable "${name}"`, matcher, held?.value, "loose", held?.isSecret)
  })
  if (ofVariables) return ofVariables

  const elements =
    target && new ElementWatch(context.locate(target), wantedBy(expectation), wait, undefined, toucherOf(context))
  const ofPage = { url: url !== undefined, title: title !== undefined }
  const page = ofPage.url || ofPage.title ? new ElementWatch(context.locate({ css: ":root" }), ofPage, wait) : undefined
  // With several things to look at, none may be waited on, or the readings would not be of one time.
  const isSole = [elements, page, dialog, cookie].filter((source) => source !== undefined).length === 1
  const maxMs = isSole ? undefined : 0

  const judge = async () => {
    const reading = (await page?.next(maxMs))?.reading
    const ofElements = elements && judgeElements(expectation, target, (await elements.next(maxMs)).reading)
    const jar = cookie && (await cookies.byName())
    const { baseUrl } = setting.environment
    return (
      check(url, (matcher) => mismatch("The URL", absoluteUrls(matcher, baseUrl), reading?.url, "loose")) ??
      check(title, (matcher) => mismatch("The title", matcher, reading?.title, "prose")) ??
      ofElements ??
      firstMismatch(cookie, (name, matcher) =>
        mismatch(`The cookie "${name}"`, matcher, jar?.get(name), "loose", true)
      ) ??
      check(dialog, (matcher) => context.tabs.dialogs.check(matcher))
    )
  }

  for (;;) {
    const failed = await judge()
    const isFinal =
      failed?.kind === "target-unusable" || (failed?.kind === "target-ambiguous" && elements?.staysAmbiguous)
    if (!failed || isFinal || wait.isOver || !setting.page) return failed
    if (!isSole || !(elements || page)) await wait.pause(pollMs)
  }
}
