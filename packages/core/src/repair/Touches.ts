import * as Schema from "effect/Schema"
import { Fingerprint } from "../relocate/Fingerprint.ts"

/** An element that a passing test acted on, read or checked. It holds no secret. */
export const TouchedElement = Schema.Struct({
  /** How the test looks for it, as written: `describeTarget` of a step's target, or a spec's locator. */
  locator: Schema.String,
  /** Where that is written: a step's path such as `steps[2]`, or a spec's `file:line:column`. */
  site: Schema.String,
  /** The page, as `pageOf` gives it. */
  url: Schema.String,
  /** Of the first match, where the locator stands for a list. */
  fingerprint: Fingerprint,
  /** How many elements the locator found, if more than one. */
  count: Schema.optional(Schema.Number),
  /** `marksOf` the like elements that stood beside it. None of them can be the element after a change. */
  peers: Schema.optional(Schema.Array(Schema.String))
}).annotations({ identifier: "TouchedElement" })
export type TouchedElement = typeof TouchedElement.Type

/** What a repair needs from a test's last passing run. */
export const Touches = Schema.Struct({
  version: Schema.Literal(1),
  /** In the order of their use. */
  elements: Schema.Array(TouchedElement),
  /** `symptomKeys` of what went wrong although the test passed. */
  usualSymptoms: Schema.Array(Schema.String)
}).annotations({ identifier: "Touches" })
export type Touches = typeof Touches.Type

/** A test's later elements are not recorded. */
export const maxTouches = 200

/** A URL without its query, and without its origin if that is the app's. A hash stays only if it is a route. */
export const pageOf = (url: string, baseUrl?: string): string => {
  const parsed = URL.parse(url)
  if (!parsed || !/^https?:$/.test(parsed.protocol)) return parsed?.protocol ?? ""
  const origin = parsed.origin === URL.parse(baseUrl ?? "")?.origin ? "" : parsed.origin
  return origin + parsed.pathname + (/^#!?\/[^?&=]*(?=$|[?&])/.exec(parsed.hash)?.[0] ?? "")
}

/** What a locator found in its use of this number, from 0. Past its recorded uses, the last. */
export const touchFor = (touches: Touches | undefined, locator: string, use = 0): TouchedElement | undefined => {
  const uses = touches?.elements.filter((it) => it.locator === locator) ?? []
  return uses[use] ?? uses.at(-1)
}
