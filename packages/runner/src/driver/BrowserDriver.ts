import type { Emulation, Environment, OriginHeaders } from "@vera/core"
import * as Context from "effect/Context"
import type { Page } from "playwright-core"
import type { Facts } from "../channel/Facts.ts"

export type BrowserName = NonNullable<Environment["browser"]>

export interface PageRequest {
  readonly browser: BrowserName
  readonly emulation: Emulation
  /** A page serves again only requests that agree in this, as in their browser and emulation. */
  readonly baseUrl?: string | undefined
  /** Only a Chromium that the driver launched can send them. */
  readonly headers?: OriginHeaders | undefined
  /** Asks for a page that no test has used. */
  readonly isFresh?: boolean | undefined
  /** The page is for the runner's own use, such as a login, so it must not be one that the caller has put in some state. */
  readonly isPrivate?: boolean | undefined
  /** Receives what the page does, if the driver records. It is complete once `release` resolves. */
  readonly facts?: Facts | undefined
}

/** The use of a page for one attempt of one test. */
export interface Lease {
  readonly page: Page
  /** Never rejects, and is bounded in time whatever the page does. A page that may be in any state is not `isSound`. */
  readonly release: (state: { readonly isSound: boolean }) => Promise<void>
}

/** Where step tests get their pages. */
export class BrowserDriver extends Context.Tag("vera/BrowserDriver")<
  BrowserDriver,
  {
    /** How many leases may be held at once. The caller keeps to it. */
    readonly capacity: number
    /** Gets a page ready for a request that is soon to come, if there is room for one. */
    readonly prepare: (request: PageRequest) => void
    /** Rejects with a `VeraError`. */
    readonly lease: (request: PageRequest) => Promise<Lease>
  }
>() {}
