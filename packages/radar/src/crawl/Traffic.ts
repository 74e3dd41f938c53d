import type { Page, Request } from "playwright-core"
import { patternOf } from "../page/patternOf.ts"

/** What the tabs of a scan know of the app's requests. */
export interface TrafficSetting {
  /** Whether a failure of this request is the app's. */
  readonly isOwn: (url: URL) => boolean
  /** The patterns of requests that never end, such as long polls, which no page then waits for. */
  readonly endless: Set<string>
}

const awaited = /^(document|script|stylesheet|xhr|fetch)$/
const patienceMs = 12_000
/** Another site's request is seldom what the page is made from. */
const foreignPatienceMs = 3000

/** Follows the requests of one tab during one visit. */
export class Traffic {
  /** Rises with each request that begins or ends. */
  turns = 0
  /** Of the latest document. */
  status = 0
  /** Where the tab was kept from going. */
  barred: string | undefined
  /** One of the page's own requests was answered 401. */
  wasDenied = false
  private readonly failures = new Map<string, string>()
  private readonly underWay = new Map<Request, URL>()
  private readonly setting: TrafficSetting
  private onIdle = () => {}

  constructor(page: Page, setting: TrafficSetting) {
    this.setting = setting
    const isMain = (request: Request) => request.isNavigationRequest() && request.frame() === page.mainFrame()
    const fail = (request: Request, how: string) => {
      const url = this.underWay.get(request)
      if (url && !isMain(request) && setting.isOwn(url)) this.failures.set(patternOf(url), how)
    }
    const end = (request: Request) => {
      if (!this.underWay.delete(request)) return
      this.turns++
      if (this.awaited.length === 0) this.onIdle()
    }
    let documents = 0
    const sentBy = new WeakMap<Request, number>()
    page.on("request", (request) => {
      const url = awaited.test(request.resourceType()) ? URL.parse(request.url()) : undefined
      if (!url?.protocol.startsWith("http")) return
      this.underWay.set(request, url)
      sentBy.set(request, documents)
      this.turns++
    })
    page.on("response", (response) => {
      const [request, status] = [response.request(), response.status()]
      const url = this.underWay.get(request)
      if (isMain(request)) {
        this.status = status
        documents++
        // The requests of the document before may end without a word.
        for (const other of this.underWay.keys()) if (!isMain(other) && sentBy.get(other) !== documents) end(other)
      } else if (status >= 500 || status === 429) fail(request, `answers ${status}`)
      else if (status === 401 && url && setting.isOwn(url)) this.wasDenied = true
      // A body that the page never reads is never finished.
      if (!isMain(request) && (status === 204 || status >= 400)) end(request)
    })
    page.on("requestfinished", end)
    page.on("requestfailed", (request) => {
      const reason = request.failure()?.errorText ?? ""
      if (!/ABORTED/.test(reason)) fail(request, `fails with ${reason}`)
      else if (isMain(request) && this.underWay.has(request)) this.barred = request.url()
      end(request)
    })
  }

  private get awaited(): ReadonlyArray<URL> {
    const { endless } = this.setting
    return [...this.underWay.values()].filter((url) => endless.size === 0 || !endless.has(patternOf(url)))
  }

  /** By pattern, how the server has failed the page's own requests. */
  get faults(): ReadonlyMap<string, string> {
    const open = [...this.underWay.values()].filter(this.setting.isOwn)
    return new Map([...open.map((url) => [patternOf(url), "does not answer"] as const), ...this.failures])
  }

  begin(): void {
    this.underWay.clear()
    this.failures.clear()
    this.status = 0
    this.barred = undefined
    this.wasDenied = false
  }

  /** Waits for the requests under way, and takes those that outlast its patience for endless. */
  async idle(): Promise<void> {
    const { isOwn, endless } = this.setting
    for (let waitedMs = 0; ; waitedMs += foreignPatienceMs) {
      for (const url of this.awaited)
        if (waitedMs >= (isOwn(url) ? patienceMs : foreignPatienceMs)) endless.add(patternOf(url))
      if (this.awaited.length === 0) return
      const hasEnded = await new Promise<boolean>((resume) => {
        const timer = setTimeout(resume, foreignPatienceMs, false)
        this.onIdle = () => {
          clearTimeout(timer)
          resume(true)
        }
      })
      if (hasEnded) return
    }
  }
}
