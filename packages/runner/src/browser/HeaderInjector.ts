import { headersFor, type OriginHeaders } from "@vera/core/plain"
import type { CdpMessage, CdpTap, TapListener } from "./CdpTap.ts"

interface Paused {
  readonly requestId: string
  readonly request: { readonly url: string; readonly headers: Readonly<Record<string, string>> }
}

/**
 * Adds headers to a Chromium's requests to one origin. It intercepts for the whole browser, below Playwright's routes,
 * so it reaches workers too, and it is asked again at each redirect: Playwright's own extra headers go to every host.
 */
export class HeaderInjector implements TapListener {
  readonly methods = new Set(["Fetch.requestPaused"])
  private readonly tap: CdpTap
  private given: OriginHeaders | undefined

  constructor(tap: CdpTap) {
    this.tap = tap
    tap.listeners.push(this)
  }

  /** Takes the place of the headers before. */
  async use(given: OriginHeaders | undefined): Promise<void> {
    const before = this.given?.origin
    this.given = given
    if (before === given?.origin) return
    if (given) await this.tap.send(undefined, "Fetch.enable", { patterns: [{ urlPattern: `${given.origin}/*` }] })
    else await this.tap.send(undefined, "Fetch.disable")
  }

  onEvent({ sessionId, params }: CdpMessage): boolean {
    if (sessionId) return true
    const { requestId, request } = params as Paused
    const own = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value] as const)
    const all = new Map([...Object.entries(headersFor(this.given, request.url)), ...own])
    const headers = Array.from(all, ([name, value]) => ({ name, value }))
    void this.tap.send(undefined, "Fetch.continueRequest", { requestId, headers })
    return false
  }

  onCommand(): undefined {}
  onClose(): void {}
}
