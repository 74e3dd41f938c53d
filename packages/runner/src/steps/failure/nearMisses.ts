import type { Failure, Pattern, Target } from "@vera/core/steps"
import { distance } from "fastest-levenshtein"
import type { Locator, Page } from "playwright-core"
import { type ReadElement, readFingerprints } from "../../inspect/readFingerprints.ts"
import { targetOf } from "../../inspect/targetOf.ts"
import { defaultTestIdAttribute, frameOf, toLocator } from "../target/toLocator.ts"

type NearMiss = Failure["nearMisses"][number]

const maxShown = 3
const minLikeness = 0.45

const plain = (text: string) =>
  text
    .slice(0, 200)
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()

/** From 0 to 1, by spelling or by shared words. */
const likeness = (a: string, b: string) => {
  if (!a || !b) return 0
  const [ours, theirs] = [new Set(a.split(" ")), new Set(b.split(" "))]
  const shared = [...ours].filter((word) => theirs.has(word)).length
  const byWords = shared === 0 ? 0 : 0.3 + (0.7 * shared) / Math.max(ours.size, theirs.size)
  return Math.max(byWords, 1 - distance(a, b) / Math.max(a.length, b.length))
}

const soughtWords = (target: Target): string => {
  const { name, label, text, placeholder, altText, title, testId, hasText, css, xpath, selector } = target
  const pattern: Pattern | undefined = name ?? label ?? text ?? placeholder ?? altText ?? title ?? testId ?? hasText
  if (pattern !== undefined) return typeof pattern === "string" ? pattern : pattern.regex.replace(/\\[a-z]/gi, " ")
  const source = css ?? xpath ?? selector ?? ""
  return (
    [...source.matchAll(/["']([^"']+)["']|[#.]([\w-]+)/g)].map(([, quoted, named]) => quoted ?? named).at(-1) ?? source
  )
}

const scoreOf = (element: ReadElement, target: Target, words: string) => {
  const { facts, alt, testId, id, name, classes = [], role, tag } = element
  const { caption, label, placeholder, title, isVisible } = facts ?? {}
  const isByCode = [target.css, target.xpath, target.selector, target.testId].some((way) => way !== undefined)
  const names = [caption, label, placeholder, alt, title, testId, ...(isByCode ? [id, name, ...classes] : [])]
  const byName = Math.max(...names.map((text = "") => likeness(words, plain(text))))
  const isField = target.label !== undefined || target.placeholder !== undefined
  const isOfKind = (role !== undefined && role === target.role) || (isField && /^(input|textarea|select)$/.test(tag))
  // With no likely name on the page, elements of the same kind still show what there is to choose from.
  const byKind = isOfKind && isVisible ? minLikeness + byName * 0.75 : 0
  return tag === "label" && isField ? 0 : Math.max(byName - (isVisible ? 0 : 0.1), byKind)
}

/** Offers elements that a target may have meant. Each is added to `found` as it is named, since time may run out. */
export class NearMisses {
  readonly found: Array<NearMiss> = []

  constructor(
    private readonly page: Page,
    private readonly testIdAttribute = defaultTestIdAttribute
  ) {}

  private locate(target: Target) {
    return toLocator(this.page, target, this.testIdAttribute)
  }

  private describe(elements: Locator) {
    return elements.evaluateAll(readFingerprints, {
      testIdAttribute: this.testIdAttribute,
      withFacts: true,
      withPlace: false
    })
  }

  private async offer(element: Locator, { facts, alt, tag }: ReadElement, frame: Target | undefined) {
    const target = await targetOf(element, { testIdAttribute: this.testIdAttribute, frame })
    const name = facts?.caption || facts?.label || facts?.placeholder || alt || facts?.title || `<${tag}>`
    if (target) this.found.push({ target, text: facts?.isVisible ? name : `${name} (hidden)` })
  }

  /** The outermost part of a target that finds nothing: its frame, what it is within, or itself. */
  async brokenPart(target: Target): Promise<Target> {
    const outer = target.within ?? target.frame
    return outer && (await this.locate(outer).count()) === 0 ? this.brokenPart(outer) : target
  }

  async among(target: Target): Promise<void> {
    const matches = this.locate(target)
    for (const [index, facts] of (await this.describe(matches)).slice(0, maxShown + 1).entries())
      await this.offer(matches.nth(index), facts, frameOf(target))
  }

  async like(target: Target): Promise<void> {
    const frame = frameOf(target)
    const everything = this.locate({ css: "body :not(script, style, noscript, template, svg *, option)", frame })
    const words = plain(soughtWords(target))
    const ranked = (await this.describe(everything))
      .map((facts, index) => ({ facts, index, score: scoreOf(facts, target, words) }))
      .sort((a, b) => b.score - a.score)
    const floor = Math.max(minLikeness, (ranked[0]?.score ?? 0) - 0.25)
    for (const { facts, index } of ranked.filter(({ score }) => score >= floor).slice(0, maxShown))
      await this.offer(everything.nth(index), facts, frame)
  }
}
