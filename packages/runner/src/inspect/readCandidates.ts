import type { Fingerprint } from "@vera/core"
import type { Target } from "@vera/core/steps"
import type { Locator, Page } from "playwright-core"
import { toLocator } from "../steps/target/toLocator.ts"
import { type ReadElement, type ReadOptions, readFingerprints } from "./readFingerprints.ts"
import { plainTargetOf, targetOf } from "./targetOf.ts"

/** An element of today's page. */
export interface Candidate extends ReadElement {
  /** The iframe that it is in, for `toLocator`. */
  readonly frame?: Target | undefined
}

type Options = Omit<ReadOptions, "descend">

/** Playwright takes many times longer to carry a large value out of a page than to carry its JSON. */
const readAsJson = new Function("all", "options", `return JSON.stringify((${readFingerprints})(all, options))`) as (
  ...args: Parameters<typeof readFingerprints>
) => string

const maxFrames = 10
const frameTimeoutMs = 3000

/** Undefined unless the locator finds exactly one element. It does not wait. */
export const fingerprintOf = async (element: Locator, options: Options = {}): Promise<Fingerprint | undefined> => {
  const found = await element.evaluateAll(readFingerprints, { ...options, maxElements: 2 })
  return found.length === 1 ? found[0] : undefined
}

/** Finds a candidate again by its place, so only while the page stays as it was read. */
export const locateCandidate = async (page: Page, { xpath = "", frame }: Candidate, options: Options = {}) => {
  const steps = [...xpath.matchAll(/\/([^/[]+)\[(\d+)\]/g)]
  const css = steps.map(([, tag = "", at]) => `${tag.replace(/[^\w-]/g, "\\$&")}:nth-of-type(${at})`).join(" > ")
  const matches = toLocator(page, { css, frame }, options.testIdAttribute)
  // CSS does not tell a host's own children from those of its shadow root.
  const index = (await matches.evaluateAll(readFingerprints, { pathsOnly: true })).findIndex((it) => it.xpath === xpath)
  return index < 0 ? undefined : matches.nth(index)
}

/** The best target for a candidate, as `targetOf` gives it. */
export const targetFor = async (
  page: Page,
  candidate: Candidate,
  options: Options = {}
): Promise<Target | undefined> => {
  const element = await locateCandidate(page, candidate, options)
  return element && targetOf(element, { testIdAttribute: options.testIdAttribute, frame: candidate.frame })
}

/**
 * Every element that a page shows, which is what `relocate` chooses among. Those of the first ten frames that answer
 * follow their `iframe`. With `within`, only what is in or under those elements.
 */
export const readCandidates = async (
  page: Page,
  {
    within,
    ...options
  }: Options & { readonly within?: { readonly root: Locator; readonly frame?: Target | undefined } } = {}
): Promise<Array<Candidate>> => {
  let framesLeft = maxFrames
  const readFrame = async (iframe: Candidate) => {
    const element = await locateCandidate(page, iframe, options)
    const frame =
      element && (await plainTargetOf(element, { testIdAttribute: options.testIdAttribute, frame: iframe.frame }))
    return frame ? read(toLocator(page, { css: ":root", frame }, options.testIdAttribute), frame) : []
  }
  // A frame that never loads, or whose script never yields, must not hold up the page around it.
  const inTime = (work: Promise<Array<Candidate>>) =>
    new Promise<Array<Candidate>>((resolve) => {
      const timer = setTimeout(resolve, frameTimeoutMs, [])
      work.then(resolve, () => resolve([])).finally(() => clearTimeout(timer))
    })
  const read = async (root: Locator, frame: Target | undefined): Promise<Array<Candidate>> => {
    const found: Array<ReadElement> = JSON.parse(await root.evaluateAll(readAsJson, { ...options, descend: true }))
    const parts = found.map(async (element) => {
      const candidate = frame ? { ...element, frame } : element
      return element.tag === "iframe" && framesLeft-- > 0
        ? [candidate, ...(await inTime(readFrame(candidate)))]
        : [candidate]
    })
    return (await Promise.all(parts)).flat()
  }
  return read(within?.root ?? page.locator(":root"), within?.frame)
}
