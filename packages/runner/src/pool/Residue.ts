import type { CdpMessage, TapListener } from "../browser/CdpTap.ts"
import { headerOf, type SeenResponse } from "../inside/traffic.ts"
import { within } from "../inside/within.ts"

/** The commands whose effects a reset undoes. Any other costs the page its reuse, so a new one is safe unlisted. */
const harmless = new RegExp(
  `^(${[
    String.raw`(DOM|Input|IO|Fetch|Accessibility)\.\w+`,
    String.raw`Runtime\.(evaluate|callFunctionOn|getProperties|releaseObject|runIfWaitingForDebugger)`,
    String.raw`Page\.(enable|navigate|reload|navigateToHistoryEntry|getNavigationHistory|createIsolatedWorld|bringToFront)`,
    String.raw`Page\.(captureScreenshot|getLayoutMetrics|getFrameTree|\w+Screencast\w*|screencastFrameAck)`,
    String.raw`Page\.(handleJavaScriptDialog|setInterceptFileChooserDialog|\w+ScriptToEvaluateOnNewDocument)`,
    String.raw`Network\.(getResponseBody|getRequestPostData|setCacheDisabled)`,
    String.raw`Storage\.(get|set|clear)Cookies`,
    String.raw`Target\.(attachToBrowserTarget|attachToTarget|detachFromTarget)`
  ].join("|")})$`
)

interface Params {
  readonly type?: string
  readonly code?: string
  readonly button?: string
  readonly sessionId: string
  readonly requestId: string
  readonly url?: string
  readonly errorText?: string
  readonly statusCode: number
  readonly targetInfo: { readonly type: string; readonly targetId: string }
  readonly frame: { readonly url: string; readonly urlFragment?: string }
  readonly request: { readonly url: string; readonly headers: SeenResponse["headers"] }
  readonly headers: SeenResponse["headers"]
}

/** Follows all that passes between Playwright and a browser, to tell what tests have left in its one context. */
export class Residue implements TapListener {
  readonly methods = new Set([
    ...["Input.dispatchKeyEvent", "Input.dispatchMouseEvent", "Page.frameNavigated", "Page.navigate"],
    ...["Target.attachedToTarget", "Target.detachedFromTarget"],
    ...["requestWillBeSent", "responseReceivedExtraInfo", "loadingFinished", "loadingFailed"].map(
      (it) => `Network.${it}`
    )
  ])
  /** Why a reset cannot be sure. */
  doubt: string | undefined
  /** That of every document so far. */
  origin: string | undefined
  pageSession: string | undefined
  hasMovedPointer = false
  hasPressedKeys = false
  hasRoutes = false
  /** The sessions of the live dedicated workers. */
  readonly workers = new Set<string>()
  /** The session of each request that may outlive its document and set a cookie. No event tells which are keepalive. */
  readonly requests = new Map<string, string | undefined>()
  /** Requests that a document gave up on before their answer. One that is keepalive goes on, and can set a cookie. */
  readonly orphans = new Set<string>()
  private readonly held = new Set<string>()
  private pageId: string | undefined
  private initScripts = 0
  private isWatching = false
  private onChange = () => {}

  /** What Playwright has sent so far set the page up, and stays. */
  watch(): void {
    this.isWatching = true
  }

  /** Nothing is left that a reset would miss. */
  get isResettable(): boolean {
    return this.doubt === undefined && this.held.size === 0 && this.initScripts === 0
  }

  /** Resolves to whether `isDone` came to hold in time. */
  async until(isDone: () => boolean, timeoutMs: number): Promise<boolean> {
    if (isDone()) return true
    const done = new Promise<boolean>((resume) => {
      this.onChange = () => isDone() && resume(true)
    })
    return (await within(timeoutMs, done)) ?? false
  }

  onSent(method: string, sessionId: string): void {
    // What is done to a worker ends with it.
    if (!this.isWatching || this.workers.has(sessionId)) return
    if (!harmless.test(method)) this.doubt ??= method
    else if (method === "Page.addScriptToEvaluateOnNewDocument") this.initScripts++
    else if (method === "Page.removeScriptToEvaluateOnNewDocument") this.initScripts--
    else if (method === "Fetch.enable") this.hasRoutes = true
  }

  onCommand({ method, params }: CdpMessage): undefined {
    const { type = "", code, button, url = "" } = params as Params
    if (method === "Page.navigate" && URL.parse(url)?.username) this.doubt ??= "HTTP authentication"
    this.hasMovedPointer ||= method === "Input.dispatchMouseEvent"
    this.hasPressedKeys ||= method === "Input.dispatchKeyEvent"
    if (/Down$|Pressed$/.test(type)) this.held.add(`${code ?? button}`)
    else if (/Up$|Released$/.test(type)) this.held.delete(`${code ?? button}`)
  }

  onEvent(event: CdpMessage): boolean {
    const { sessionId, requestId, type, targetInfo, frame, headers, errorText, statusCode } = event.params as Params
    switch (event.method) {
      case "Target.attachedToTarget":
        this.onAttach(sessionId, targetInfo)
        break
      case "Target.detachedFromTarget":
        this.workers.delete(sessionId)
        for (const [id, sender] of this.requests) if (sender === sessionId) this.requests.delete(id)
        break
      case "Page.frameNavigated":
        if (/^(about|data|blob):/.test(frame.url)) break
        this.origin ??= URL.parse(frame.url)?.origin
        if (!frame.url.startsWith("http") || URL.parse(frame.url)?.origin !== this.origin)
          this.doubt ??= "another origin"
        break
      case "Network.requestWillBeSent":
        if (type === "Fetch" || type === "Ping") this.requests.set(requestId, event.sessionId)
        break
      // The browser remembers the answer to a challenge, and which client hints an origin wants.
      case "Network.responseReceivedExtraInfo":
        if (/^(?!bearer)\w/i.test(headerOf({ headers }, "www-authenticate") ?? "")) this.doubt ??= "HTTP authentication"
        if (headerOf({ headers }, "accept-ch")) this.doubt ??= "client hints"
        if (statusCode < 300 || statusCode >= 400)
          for (const waiting of [this.requests, this.orphans]) waiting.delete(requestId)
        break
      default:
        if (this.requests.delete(requestId) && errorText === "net::ERR_ABORTED") this.orphans.add(requestId)
    }
    this.onChange()
    return true
  }

  private onAttach(sessionId: string, { type, targetId }: Params["targetInfo"]) {
    if (type === "page" && !this.pageSession) [this.pageSession, this.pageId] = [sessionId, targetId]
    // A service worker can start again after it is stopped and unregistered, so it counts as any other target does.
    else if (type === "worker") this.workers.add(sessionId)
    else if (this.isWatching && type !== "browser" && targetId !== this.pageId) this.doubt ??= `another ${type}`
  }

  onClose(): void {
    this.doubt ??= "the browser's end"
  }
}
