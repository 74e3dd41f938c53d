import type { Failure } from "@vera/core/steps"
import type { ConsoleMessage, Request, Response } from "playwright-core"

const maxKept = 20

/** The latest few, each once. */
class Latest<Item> {
  private readonly byKey = new Map<string, Item>()

  add(key: string, item: Item): void {
    this.byKey.delete(key)
    this.byKey.set(key, item)
    for (const oldest of this.byKey.keys()) if (this.byKey.size > maxKept) this.byKey.delete(oldest)
  }

  get items(): ReadonlyArray<Item> {
    return [...this.byKey.values()]
  }
}

/** What went wrong in the test's pages along the way. None of it fails a test, but it may explain a failure. */
export class Problems {
  readonly pageErrors = new Latest<string>()
  readonly consoleErrors = new Latest<string>()
  readonly failedRequests = new Latest<Failure["failedRequests"][number]>()

  readonly onPageError = ({ name, message }: Error): void =>
    this.pageErrors.add(message, name ? `${name}: ${message}` : message)

  readonly onConsole = (message: ConsoleMessage): void => {
    // The browser's own line for a failed request says less than `failedRequests` does.
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      this.consoleErrors.add(message.text(), message.text())
  }

  readonly onResponse = (response: Response): void => {
    if (response.status() >= 400) this.noteRequest(response.request(), String(response.status()))
  }

  readonly onRequestFailed = (request: Request): void => {
    const outcome = request.failure()?.errorText ?? "failed"
    // Leaving a page aborts whatever it was loading.
    if (!/abort|cancel/i.test(outcome)) this.noteRequest(request, outcome)
  }

  private noteRequest(request: Request, outcome: string) {
    // A query may hold a token that nobody has named as a secret.
    const url = request.url().replace(/[?#].*/s, "")
    const method = request.method()
    if (!url.endsWith("/favicon.ico")) this.failedRequests.add(`${method} ${url} ${outcome}`, { method, url, outcome })
  }
}
