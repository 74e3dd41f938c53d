import { setTimeout as sleep } from "node:timers/promises"
import type { Page, Request, WebSocket } from "playwright-core"
import { atBest } from "../evidence/atBest.ts"

const quietMs = 40
/** How long after a step or an answer a page gets for work that it has put off. React keeps a fallback up for 300 ms. */
const graceMs = 400
/** A page that polls or ticks is never quiet. */
const maxSettleMs = 3000

/** Runs in the page before its scripts, and keeps the short timers that are yet to fire. */
const watchTimers = (longestMs: number) => {
  const due = new Map<unknown, number>()
  Reflect.set(window, Symbol.for("vera.timers"), due)
  window.setTimeout = new Proxy(window.setTimeout, {
    apply(set, self, args) {
      const [id, delayMs] = [Reflect.apply(set, self, args), Number(args[1]) || 0]
      for (const [old, atMs] of due) {
        if (atMs > performance.now()) break
        due.delete(old)
      }
      if (delayMs <= longestMs) due.set(id, performance.now() + delayMs)
      return id
    }
  })
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply(clear, self, args) {
      due.delete(args[0])
      return Reflect.apply(clear, self, args)
    }
  })
}

/** Runs in the page, once that has nothing else to do. */
const measure = async (timeout: number) => {
  await new Promise((resume) => window.requestIdleCallback?.(resume, { timeout }) ?? resume(undefined))
  const due: Map<unknown, number> | undefined = Reflect.get(window, Symbol.for("vera.timers"))
  // biome-ignore lint/performance/useDomNodeTextContent: a page that holds only scripts has not been drawn yet
  const drawn = document.body?.innerText.length
  return {
    state: drawn ? `${document.querySelectorAll("*").length} ${drawn} ${location.href}` : undefined,
    mayGoOn: !due || window.length > 0 || [...due.values()].some((atMs) => atMs > performance.now())
  }
}

/** Tells when a page has drawn itself: a single-page app does so after `load`, and again after a click's request. */
export class Activity {
  private readonly loading = new Set<Request>()
  private answeredAtMs = 0
  private spokeAtMs = 0
  private undo: (() => void) | undefined

  private readonly onRequest = (request: Request) => {
    if (/^(document|script|stylesheet|fetch|xhr)$/.test(request.resourceType())) this.loading.add(request)
  }

  private readonly onAnswer = (request: Request) => {
    if (this.loading.delete(request)) this.answeredAtMs = performance.now()
  }

  /** Nothing says whether a message will get an answer. */
  private readonly onSocket = (socket: WebSocket) => {
    const speak = () => (this.spokeAtMs = performance.now())
    speak()
    socket.on("framesent", speak)
  }

  /** Begins with the first page of an attempt, and does nothing until `stop` has been called. */
  async watch(page: Page): Promise<void> {
    if (this.undo) return
    const context = page.context()
    context.on("request", this.onRequest).on("requestfinished", this.onAnswer).on("requestfailed", this.onAnswer)
    page.on("websocket", this.onSocket)
    const script = page.addInitScript(watchTimers, graceMs)
    this.undo = () => {
      context.off("request", this.onRequest).off("requestfinished", this.onAnswer).off("requestfailed", this.onAnswer)
      page.off("websocket", this.onSocket)
      script.then((it) => it.dispose()).catch(() => {})
    }
    await script
  }

  stop(): void {
    this.undo?.()
    this.undo = undefined
    this.loading.clear()
  }

  async settle(page: Page): Promise<void> {
    const startedAtMs = performance.now()
    let before: string | undefined
    while (performance.now() < startedAtMs + maxSettleMs) {
      const askedAtMs = performance.now()
      const now = await atBest(maxSettleMs, page.evaluate(measure, graceMs))
      const putOffAtMs = now?.mayGoOn || page.workers().length > 0 ? Math.max(startedAtMs, this.answeredAtMs) : 0
      const isWaiting = this.loading.size > 0 || performance.now() < Math.max(putOffAtMs, this.spokeAtMs) + graceMs
      const state = isWaiting || this.answeredAtMs > askedAtMs ? undefined : now?.state
      if (state !== undefined && state === before) return
      before = state
      await sleep(quietMs)
    }
  }
}
