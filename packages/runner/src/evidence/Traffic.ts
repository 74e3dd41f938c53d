import type { Secrets } from "@vera/catalog/inside"
import type { BrowserContext, ConsoleMessage, Request, WebError } from "playwright-core"
import { type Header, learnHeaders, learnSent, learnText, learnValue } from "../secrets/learn.ts"
import type { Exchange, HttpMessage } from "../steps/StepObserver.ts"
import { asText } from "./asText.ts"
import { atBest } from "./atBest.ts"

/** One request and what is known of its response. */
export interface Call {
  readonly method: string
  readonly url: string
  readonly atMs: number
  /** Absent for the request of an HTTP step. */
  readonly resourceType?: string
  durationMs?: number
  status?: number
  failure?: string | undefined
  requestHeaders: ReadonlyArray<Header>
  responseHeaders: ReadonlyArray<Header>
  sent?: Buffer | undefined
  received?: Buffer | undefined
}

export interface Remark {
  readonly atMs: number
  /** A console method, or `pageerror`. */
  readonly type: string
  readonly text: string
  readonly location?: ReturnType<ConsoleMessage["location"]>
}

const maxEntries = 5_000
const maxBodyBytes = 2_000_000
const maxBytes = 40_000_000

/** These can carry a token, so they are read as they end: a navigation discards their bodies. */
const isData = (call: Call) => /^(xhr|fetch|document)$/.test(call.resourceType ?? "")
/** Without these, a DOM snapshot does not look like the page. */
const isLook = (call: Call) => /^(stylesheet|image|font)$/.test(call.resourceType ?? "")

const toHeaders = ({ headers }: Pick<HttpMessage, "headers">) =>
  Object.entries(headers).flatMap(([name, lines]) => lines.split("\n").map((value) => ({ name, value })))

const pushLatest = <A>(list: Array<A>, item: A) => list.push(item) > maxEntries && list.shift()

/** The requests and console messages of one attempt, in memory. It teaches `secrets` the tokens that pass. */
export class Traffic {
  readonly calls: Array<Call> = []
  readonly remarks: Array<Remark> = []
  private readonly secrets: Secrets
  private readonly isThorough: boolean
  private readonly unread = new Map<Request, Call>()
  private readonly reading = new Set<Promise<void>>()
  private context: BrowserContext | undefined
  private bytes = 0

  /** Unless `isThorough`, what only a trace needs is read when `complete` is called. */
  constructor(secrets: Secrets, isThorough: boolean) {
    this.secrets = secrets
    this.isThorough = isThorough
  }

  private readonly onRequest = (request: Request) => {
    const [method, url, resourceType] = [request.method(), request.url(), request.resourceType()]
    if (url.startsWith("data:")) return
    const call = { method, url, resourceType, atMs: Date.now(), requestHeaders: [], responseHeaders: [] }
    pushLatest(this.calls, call)
    this.unread.set(request, call)
    if (this.unread.size > maxEntries) this.unread.delete(this.unread.keys().next().value ?? request)
  }

  private readonly onEnd = (request: Request) => {
    const call = this.unread.get(request)
    if (!call) return
    call.durationMs = Date.now() - call.atMs
    if (this.isThorough || isData(call)) this.read(request, call)
  }

  private readonly onConsole = (message: ConsoleMessage) =>
    pushLatest(this.remarks, {
      atMs: Date.now(),
      type: message.type(),
      text: message.text(),
      location: message.location()
    })

  private readonly onError = (event: WebError) =>
    pushLatest(this.remarks, {
      atMs: Date.now(),
      type: "pageerror",
      text: event.error().stack || event.error().message
    })

  private listen(method: "on" | "off") {
    const { context } = this
    context?.[method]("request", this.onRequest)
    context?.[method]("requestfinished", this.onEnd)
    context?.[method]("requestfailed", this.onEnd)
    context?.[method]("console", this.onConsole)
    context?.[method]("weberror", this.onError)
  }

  watch(context: BrowserContext): void {
    if (this.context) return
    this.context = context
    this.listen("on")
  }

  stop(): void {
    this.listen("off")
  }

  private read(request: Request, call: Call) {
    this.unread.delete(request)
    call.failure = request.failure()?.errorText
    call.requestHeaders = toHeaders({ headers: request.headers() })
    this.noteSent(call, request.postDataBuffer() ?? undefined)
    const response = request.existingResponse()
    if (!response) return
    call.status = response.status()
    call.responseHeaders = toHeaders({ headers: response.headers() })
    const size = Number(response.headers()["content-length"] ?? 0)
    const wantsBody = call.durationMs !== undefined && size <= maxBodyBytes && (isData(call) || isLook(call))
    const work = Promise.allSettled([
      // Only these lists have the cookies.
      Promise.all([request.headersArray(), response.headersArray()]).then(([sent, received]) => {
        Object.assign(call, { requestHeaders: sent, responseHeaders: received })
        learnHeaders(this.secrets, [...sent, ...received])
      }),
      wantsBody && response.body().then((body) => this.noteReceived(call, body))
    ]).then(() => void this.reading.delete(work))
    this.reading.add(work)
  }

  private kept(body: Buffer | undefined) {
    if (!body || body.length > maxBodyBytes || this.bytes + body.length > maxBytes) return undefined
    this.bytes += body.length
    return body
  }

  private noteSent(call: Call, body: Buffer | undefined) {
    learnText(this.secrets, call.url)
    learnHeaders(this.secrets, call.requestHeaders)
    if (body) learnSent(this.secrets, asText(body) ?? "")
    call.sent = this.kept(body)
  }

  private noteReceived(call: Call, body: Buffer) {
    if (!isLook(call)) learnValue(this.secrets, asText(body))
    call.received = this.kept(body)
  }

  addExchange({ request, response, startedAtMs, durationMs }: Exchange): void {
    const { method, url } = request
    const headers = { requestHeaders: toHeaders(request), responseHeaders: toHeaders(response) }
    const call: Call = { method, url, atMs: startedAtMs, durationMs, status: response.status, ...headers }
    pushLatest(this.calls, call)
    this.noteSent(call, request.body)
    learnHeaders(this.secrets, call.responseHeaders)
    this.noteReceived(call, response.body)
  }

  /** Reads the requests that have ended, or all of them, and waits for what is being read. */
  async complete(which: "ended" | "all", limitMs: number): Promise<void> {
    for (const [request, call] of this.unread)
      if (which === "all" || call.durationMs !== undefined) this.read(request, call)
    if (this.reading.size > 0) await atBest(limitMs, Promise.all(this.reading))
  }
}
