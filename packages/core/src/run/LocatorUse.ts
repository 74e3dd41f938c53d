import * as Schema from "effect/Schema"
import { Fingerprint } from "../relocate/Fingerprint.ts"

/** A place in a repository file. Lines and columns count from 1. */
export const Site = Schema.Struct({ file: Schema.String, line: Schema.Number, column: Schema.Number })
export type Site = typeof Site.Type

/** One call in a chain such as `page.getByTestId("cart").getByRole("row").first()`. */
export const LocatorLink = Schema.Struct({
  /** What the call adds to the selector, in Playwright's own syntax. */
  selector: Schema.String,
  /** Absent when the call is outside the repository. */
  site: Schema.optional(Site),
  /** How many elements the chain found up to here. Absent when the page could not be asked. */
  count: Schema.optional(Schema.Number),
  /** The one that is, or holds, the element that the whole chain found. */
  element: Schema.optional(Fingerprint),
  /** As those of a `TouchedElement`. */
  peers: Schema.optional(Schema.Array(Schema.String))
})
export type LocatorLink = typeof LocatorLink.Type

/** One thing that a Playwright test did with a locator. An assertion that has no locator has no links. */
export const LocatorUse = Schema.Struct({
  /** A `read` hands a value to the test's code. An `absence` is an assertion or wait that passes on no element or with `not`. */
  kind: Schema.Literal("action", "read", "assertion", "absence"),
  /** Playwright's name for it, such as `click` or `to.have.text`. */
  call: Schema.String,
  /** The page's path. A segment that may be a token is `*`. */
  url: Schema.optional(Schema.String),
  links: Schema.Array(LocatorLink)
})
export type LocatorUse = typeof LocatorUse.Type

/** The page at the moment that a locator failed or found nothing. */
export interface Survey {
  readonly hasFailed: boolean
  /** All that the locator's frame showed. */
  readonly candidates: ReadonlyArray<Fingerprint>
  /** For each link, the XPaths of what the chain found up to it. */
  readonly found: ReadonlyArray<ReadonlyArray<string>>
  /** The attribute that the candidates' `testId` was read from, and the one that `getByTestId` reads. */
  readonly testIdAttribute: { readonly read: string; readonly configured: string }
}

export type SurveyedUse = LocatorUse & { readonly survey?: Survey | undefined }
