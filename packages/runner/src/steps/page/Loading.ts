import type { Request } from "playwright-core"

/** What a response brings takes a moment to show. */
const renderMs = 500

/** Tells whether a test's pages are waiting for a server. */
export class Loading {
  private readonly unanswered = new Set<Request>()
  private answeredAtMs = 0

  readonly onRequest = (request: Request): void => void this.unanswered.add(request)

  readonly onAnswer = (request: Request): void => {
    if (this.unanswered.delete(request)) this.answeredAtMs = performance.now()
  }

  get isIdle(): boolean {
    return this.unanswered.size === 0 && performance.now() - this.answeredAtMs > renderMs
  }
}
