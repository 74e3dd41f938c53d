import type { Request } from "playwright-core"
import type { Tabs } from "../page/Tabs.ts"

export type RequestTest = (request: Request) => boolean

/** The requests that a name stands for: those that fit from a point on, each taken once. */
interface Named {
  readonly fits: RequestTest
  readonly isAborted: boolean
  next: number
}

/** The requests of a test's pages, kept only if a step will await one. */
export class Traffic {
  private readonly requests: Array<Request> = []
  private readonly named = new Map<string, Named>()
  private readonly taken = new WeakSet<Request>()
  private lastActionAt = 0

  constructor({ context, teardown }: Pick<Tabs, "context" | "teardown">, isAwaited: boolean) {
    if (!isAwaited) return
    const onRequest = (request: Request) => this.requests.push(request)
    context.on("request", onRequest)
    teardown.add(() => context.off("request", onRequest))
  }

  noteAction(): void {
    this.lastActionAt = this.requests.length
  }

  name(name: string, fits: RequestTest, isAborted = false): void {
    this.named.set(name, { fits, isAborted, next: this.requests.length })
  }

  isAborted(name: string | undefined): boolean {
    return name !== undefined && this.named.get(name)?.isAborted === true
  }

  /** Gives a function that takes the next request of this name, or since the last action, that also fits. */
  seek(name: string | undefined, fits: RequestTest): () => Request | undefined {
    const named = name === undefined ? undefined : this.named.get(name)
    let at = named?.next ?? this.lastActionAt
    return () => {
      for (; at < this.requests.length && (named || name === undefined); at++) {
        const request = this.requests[at]
        if (!request || !(named ? named.fits(request) : !this.taken.has(request)) || !fits(request)) continue
        if (named) named.next = at + 1
        else this.taken.add(request)
        return request
      }
      return undefined
    }
  }

  /** The latest calls that the app made, for a step that waited for another. */
  get recent(): ReadonlyArray<string> {
    const calls = this.requests.filter((request) => /^(fetch|xhr|document)$/.test(request.resourceType()))
    return [...new Set(calls.map((request) => `${request.method()} ${URL.parse(request.url())?.pathname}`))].slice(-5)
  }
}
