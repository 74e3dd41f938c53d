import * as Schema from "effect/Schema"
import { uniqueBy } from "../collection/uniqueBy.ts"
import { type LocatorLink, LocatorUse } from "../run/LocatorUse.ts"
import { maxTouches, type TouchedElement, type Touches } from "./Touches.ts"

/** What a repair needs from the last pass of one variant of a Playwright test. It holds page text, so no map has it. */
export const SpecPass = Schema.Struct({
  version: Schema.Literal(1),
  uses: Schema.Array(LocatorUse),
  /** `symptomKeys` of what went wrong although the test passed. */
  usualSymptoms: Schema.Array(Schema.String)
})
export type SpecPass = typeof SpecPass.Type

/** Undefined for a link that found nothing. */
export const touchOf = ({ url = "" }: LocatorUse, link: LocatorLink): TouchedElement | undefined => {
  const { selector, site, element, count, peers } = link
  const place = site ? `${site.file}:${site.line}:${site.column}` : ""
  return element && { locator: selector, site: place, url, fingerprint: element, count, peers }
}

/** A pass as the radar knows a step test's: each element once. */
export const toTouches = ({ uses, usualSymptoms }: SpecPass): Touches => {
  const all = uses.flatMap((use) => use.links.flatMap((link) => touchOf(use, link) ?? []))
  const distinct = uniqueBy(all, (it) => [it.url, it.fingerprint.xpath, it.locator].join("\n"))
  return { version: 1, elements: distinct.slice(0, maxTouches), usualSymptoms }
}
