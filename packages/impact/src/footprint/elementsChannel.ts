import { deflateRawSync, inflateRawSync } from "node:zlib"
import { type Channel, type LayerName, type LocatorLink, LocatorUse, type PlannedTest, plannedKey } from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import type { TouchedElement } from "@vera/core/repair"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Evidence } from "../map/Evidence.ts"
import { positionsIn } from "../map/Rows.ts"

/** Far above what the most uses of one test take. A map may come from anywhere. */
const maxBytes = 20 * 2 ** 20

/** What a repair needs from a Playwright test's last pass. */
const LastPass = Schema.Struct({
  version: Schema.Literal(1),
  uses: Schema.Array(LocatorUse),
  /** `symptomKeys` of what went wrong although the test passed. */
  usualSymptoms: Schema.Array(Schema.String)
})
export type LastPass = typeof LastPass.Type

/** One opaque member for each test, so that selection, which reads none of it, pays only for a string. */
export const elementsChannel = (test: PlannedTest, pass: Omit<LastPass, "version">): Channel =>
  new Map([[plannedKey(test), [deflateRawSync(JSON.stringify({ version: 1, ...pass })).toString("base64")]]])

/** The newest, with those of this branch and the default one before those of other branches. */
const packedFor = (evidence: Evidence, test: PlannedTest, layer: LayerName) => {
  const subject = plannedKey(test)
  const held = evidence.members("elements", subject).flatMap((packed) =>
    [...positionsIn(evidence.used("elements", subject, packed))].flatMap((at) => {
      const row = evidence.rows[at]
      return row ? { packed, isOurs: row.layer === layer || row.layer === null, atMs: row.recordedAtMs } : []
    })
  )
  return held.sort((a, b) => +b.isOurs - +a.isOurs || b.atMs - a.atMs)[0]?.packed
}

/** The channel as the test's last pass left it. */
export const keptElements = (evidence: Evidence, test: PlannedTest, layer: LayerName): Channel | undefined => {
  const packed = packedFor(evidence, test, layer)
  return packed === undefined ? undefined : new Map([[plannedKey(test), [packed]]])
}

const unpack = Option.liftThrowable((packed: string) =>
  Schema.decodeUnknownSync(Schema.parseJson(LastPass))(
    `${inflateRawSync(Buffer.from(packed, "base64"), { maxOutputLength: maxBytes })}`
  )
)

/** Undefined if no pass was recorded. */
export const lastPassOf = (evidence: Evidence, test: PlannedTest, layer: LayerName): LastPass | undefined =>
  Option.getOrUndefined(unpack(packedFor(evidence, test, layer) ?? ""))

/** By test, the elements that its variants touched when they last passed. */
export const touchedBySpecs = (evidence: Evidence, layer: LayerName = null): Map<string, Array<TouchedElement>> => {
  const touched = new Map<string, Array<TouchedElement>>()
  const variants = evidence.rows.map(({ test: id, suite, project }) => ({ id, variant: { suite, project } }))
  for (const test of uniqueBy(variants, plannedKey)) {
    const own = (lastPassOf(evidence, test, layer)?.uses ?? []).flatMap((use) =>
      use.links.flatMap((link) => touchOf(use, link) ?? [])
    )
    if (own.length > 0) touched.set(test.id, [...(touched.get(test.id) ?? []), ...own])
  }
  return touched
}

/** Undefined for a link that found nothing. */
export const touchOf = ({ url = "" }: LocatorUse, link: LocatorLink): TouchedElement | undefined => {
  const { selector, site, element, count, peers } = link
  const place = site ? `${site.file}:${site.line}:${site.column}` : ""
  return element && { locator: selector, site: place, url, fingerprint: element, count, peers }
}
