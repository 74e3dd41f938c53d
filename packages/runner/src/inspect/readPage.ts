import type { Secrets } from "@vera/catalog/inside"
import { VeraError } from "@vera/core"
import { describeTarget, type InspectedElement, type Inspection, type Narrowing, type Target } from "@vera/core/steps"
import type { Page } from "playwright-core"
import { learnValue } from "../secrets/learn.ts"
import { maskValue } from "../secrets/maskValue.ts"
import { usualTestIdAttributes } from "../steps/target/strayTestId.ts"
import { defaultTestIdAttribute, frameOf, toLocator } from "../steps/target/toLocator.ts"
import { chooseListed } from "./chooseListed.ts"
import { pathFinder } from "./pathFinder.ts"
import { type Candidate, readCandidates } from "./readCandidates.ts"
import { asWritten, chooseTarget } from "./targetOf.ts"

const maxElements = 20_000

const attributeInUse = (page: Page) =>
  page.evaluate((names) => names.find((name) => document.querySelector(`[${name}]`)), usualTestIdAttributes)

/** A step would look for a test id in another attribute than this. */
const spelledOut = ({ testId, within, frame, ...rest }: Target, attribute: string): Target => ({
  ...(testId !== undefined && { css: `[${attribute}=${JSON.stringify(testId)}]` }),
  ...rest,
  ...(within && { within: spelledOut(within, attribute) }),
  ...(frame && { frame: spelledOut(frame, attribute) })
})

const describe = ({ role, tag, text, accessibleName, href, facts }: Candidate, target: Target): InspectedElement => {
  const kind =
    facts?.type && !/^(text|search|number|checkbox|radio|submit|button)$/.test(facts.type) ? facts.type : (role ?? tag)
  const shown = text ?? accessibleName
  const isTold = Object.values(target).includes(shown)
  const isPlain =
    !facts?.isControl && /^(paragraph|div|span|cell|row|article|listitem|dt|dd|b|strong|i|em|small)$/.test(kind)
  return {
    target: asWritten(target),
    ...(kind !== target.role && !isPlain && { kind: facts?.isControl && !role ? "clickable" : kind }),
    ...(shown && !isTold && { text: shown }),
    ...(href && { href }),
    ...(facts?.states.length && { states: facts.states }),
    ...(facts?.options && { options: facts.options })
  }
}

/** Lists a page's elements. Mask the result once more when the run has ended and every secret is known. */
export const readPage = async (
  page: Page,
  narrowing: Narrowing,
  redactor: Secrets,
  givenAttribute?: string
): Promise<Inspection> => {
  const testIdAttribute = givenAttribute ?? (await attributeInUse(page)) ?? defaultTestIdAttribute
  const isKnownToSteps = testIdAttribute === (givenAttribute ?? defaultTestIdAttribute)
  const within = narrowing.within && {
    root: toLocator(page, narrowing.within, givenAttribute),
    frame: frameOf(narrowing.within)
  }
  if (narrowing.within && (await within?.root.count()) === 0) {
    const message = `Nothing on the page matches "within": ${describeTarget(narrowing.within)}. Inspect without it.`
    throw new VeraError({ code: "usage", message })
  }
  const candidates = await readCandidates(page, { testIdAttribute, withFacts: true, maxNearby: 0, maxElements, within })
  // Masking comes before the search, which could otherwise spell a secret out, and before the choice of targets.
  const words = (it: Candidate) => [
    it.text,
    it.accessibleName,
    it.testId,
    it.href,
    it.item?.text,
    it.facts?.placeholder
  ]
  const texts = [...new Set(candidates.flatMap(words))].join("\n")
  learnValue(redactor, texts)
  const mask = (it: Candidate) => ({ ...maskValue(redactor, it), xpath: it.xpath, frame: it.frame })
  const { listed, omitted } = chooseListed(redactor.isIn(texts) ? candidates.map(mask) : candidates, narrowing)

  const pathsOf = await pathFinder(page, testIdAttribute)
  const elements = listed.map(async (element) => {
    const probe = async (target: Target) => {
      const paths = await pathsOf(target)
      return { count: paths.length, index: paths.indexOf(element.xpath) }
    }
    const target = await chooseTarget(element, probe, element.frame)
    return target ? [describe(element, isKnownToSteps ? target : spelledOut(target, testIdAttribute))] : []
  })
  const found = (await Promise.all(elements)).flat()
  return {
    url: page.url(),
    title: await page.title(),
    elements: found,
    omitted: omitted + listed.length - found.length
  }
}
