import type { CdpMessage, TapListener } from "../browser/CdpTap.ts"
import { headerOf, type SeenResponse } from "../inside/traffic.ts"
import { within } from "../inside/within.ts"

/** The commands whose effects a reset undoes. Any other costs the page its reuse, so a new one is safe unlisted. */
const harmless = new RegExp(
  `^(${[
    String.raw`(DOM|Input|IO|Fetch|Accessibility)\.\w+`,
    String.raw`Runtime\.(evaluate|callFunctionOn|getProperties|releaseObject|enable|runIfWaitingForDebugger)`,
    String.raw`Page\.(enable|navigate|reload|navigateToHistoryEntry|getNavigationHistory|createIsolatedWorld|bringToFront)`,
    String.raw`Page\.(captureScreenshot|getLayoutMetrics|getFrameTree|\w+Screencast\w*|screencastFrameAck)`,
    String.raw`Page\.(handleJavaScriptDialog|setInterceptFileChooserDialog|\w+ScriptToEvaluateOnNewDocument)`,
    String.raw`Network\.(getResponseBody|getRequestPostData|setCacheDisabled|enable)`,
    String.raw`Storage\.(get|set|clear)Cookies`,
    String.raw`Target\.(setAutoAttach|detachFromTarget)`
  ].join("|")})$`
)

interface Params {
  readonly type?: string
  readonly code?: string
  readonly button?: string
  readonly sessionId: string
  readonly requestId: string
  readonly url?: string
  readonly targetInfo: { readonly type: string }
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
  /** The kind of each live worker, by session. */
  readonly workers = new Map<string, string>()
  /** Requests that may outlive their document and then set a cookie. The protocol does not tell which are keepalive. */
  readonly requests = new Set<string>()
  private readonly held = new Set<string>()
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

  onSent(method: string): void {
    if (!this.isWatching) return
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

  onEvent({ method, params }: CdpMessage): boolean {
    const { sessionId, requestId, type, targetInfo, frame, headers } = params as Params
    switch (method) {
      case "Target.attachedToTarget":
        if (targetInfo.type === "page" && !this.pageSession) this.pageSession = sessionId
        else if (/^(service_)?worker$/.test(targetInfo.type)) this.workers.set(sessionId, targetInfo.type)
        else if (this.isWatching) this.doubt ??= `another ${targetInfo.type}`
        break
      case "Target.detachedFromTarget":
        this.workers.delete(sessionId)
        break
      case "Page.frameNavigated":
        if (/^(about|data|blob):/.test(frame.url)) break
        this.origin ??= URL.parse(frame.url)?.origin
        if (!frame.url.startsWith("http") || URL.parse(frame.url)?.origin !== this.origin)
          this.doubt ??= "another origin"
        break
      case "Network.requestWillBeSent":
        if (type === "Fetch" || type === "Ping") this.requests.add(requestId)
        break
      // The browser remembers the answer to a challenge, and which client hints an origin wants.
      case "Network.responseReceivedExtraInfo":
        if (/^(?!bearer)\w/i.test(headerOf({ headers }, "www-authenticate") ?? "")) this.doubt ??= "HTTP authentication"
        if (headerOf({ headers }, "accept-ch")) this.doubt ??= "client hints"
        break
      default:
        this.requests.delete(requestId)
    }
    this.onChange()
    return true
  }

  onClose(): void {
    this.doubt ??= "the browser's end"
  }
}
