import type { LocatorUse } from "@vera/core"
import { around } from "../onAssign.ts"
import { within } from "../within.ts"
import { type CallParams, kindOfCall, neverWaits } from "./kindOfCall.ts"
import { type Chain, LocatorTracker, type Place } from "./LocatorTracker.ts"
import { type ChainReading, readChain, type ServerFrame } from "./readChain.ts"

/** A use of a locator as a worker saw it, with its secrets. */
export interface SeenUse extends Pick<LocatorUse, "kind" | "call"> {
  /** Each selector includes those before it. */
  readonly chain: ReadonlyArray<{ readonly selector: string; readonly place: Place | undefined }>
  readonly testIdAttribute?: { readonly read: string; readonly configured: string }
  readonly typed?: string | undefined
  reading?: ChainReading | undefined
  hasFailed?: boolean
}

interface ClientFrame {
  readonly _type: string
  locator(selector: string): object
  getByTestId(id: string): { readonly _selector: string }
}

/** The client's end of Playwright's protocol. */
export interface Connection {
  readonly _objects: Map<string, ClientFrame>
  readonly toImpl?: (frame: ClientFrame) => ServerFrame
}

interface Call {
  readonly id: unknown
  readonly guid: string
  readonly method: string
  readonly params?: CallParams
  readonly metadata?: { readonly location?: Place }
}

interface Answer {
  readonly id?: unknown
  readonly error?: unknown
  readonly result?: { readonly matches?: boolean }
}

interface Pending {
  readonly use: SeenUse
  readonly frame: ServerFrame
  readonly isNot: boolean
  readonly isRepeat?: boolean
  isRead?: boolean
}

const maxUses = 500
const maxSurveys = 20
const readTimeoutMs = 3000
const surveyTimeoutMs = 10_000
const namedTestId = /\[(data-(?:test-?id|test|cy|qa|e2e))[\]=^*$~|]/

const linksOf = (chain: Chain | undefined): SeenUse["chain"] =>
  chain ? [...linksOf(chain.parent), { selector: chain.selector, place: chain.place() }] : []

const keyOf = (use: SeenUse | undefined) => JSON.stringify([use?.kind, use?.call, use?.chain])

/** Finding a frame takes round trips of its own, which the test's next event would overtake. */
const isInFrame = ({ use }: Pending) => use.chain.at(-1)?.selector.includes("internal:control=")

/**
 * Notes what a worker's tests do with locators. An element is read as Playwright starts to act on it, or else as the
 * call returns. Outside frames, the test waits for neither: the browser answers in order, so the reading comes before the next event.
 */
export class ElementRecorder {
  private readonly tracker = new LocatorTracker()
  private readonly pending = new Map<unknown, Array<Pending>>()
  private readonly reads = new Set<Promise<unknown>>()
  private readonly hooked = new WeakSet<object>()
  private uses: Array<SeenUse> = []
  private surveys = 0
  /** Until it resolves, no call goes out. */
  private hold: Promise<unknown> | undefined

  /** @param isTrial Also reads the whole page where a locator fails or finds nothing, and makes the test wait for that. */
  constructor(private readonly isTrial: boolean) {}

  watch(connection: Connection): void {
    around<[string, ClientFrame], unknown>(connection._objects, "set", (set, [guid, object]) => {
      if (object._type === "Frame" && this.isNew(Object.getPrototypeOf(object)))
        this.tracker.watch(Object.getPrototypeOf(object.locator("*")))
      return set(guid, object)
    })
    around<[Call], unknown>(connection, "onmessage", (send, [call]) => {
      try {
        this.onCall(connection, call)
      } catch {
        // A frame that has gone, or is in another process, has nothing to read.
      }
      return this.hold ? this.hold.then(() => send(call)) : send(call)
    })
    around<[Answer], unknown>(connection, "dispatch", (dispatch, [answer]) => {
      const survey = this.onAnswer(answer)
      return survey ? survey.then(() => dispatch(answer)) : dispatch(answer)
    })
  }

  beginAttempt(): void {
    this.uses = []
    this.surveys = 0
    this.pending.clear()
    this.tracker.forget()
  }

  /** An `expect` has begun. If it has a locator, the call that follows takes its place. */
  noteAssertion(title: string): void {
    this.add({ kind: /\bnot[. ]to/.test(title) ? "absence" : "assertion", call: "expect", chain: [] })
  }

  /** A test that ran out of time leaves its last call waiting, on a page that is about to close. */
  endTest(): void {
    const waiting = [...this.pending.values()].flat()
    if (!this.isTrial || waiting.length === 0) return
    this.pending.clear()
    this.holdFor(Promise.all(waiting.map((it) => this.survey(it, true))))
  }

  /** The uses of the attempt, in order. */
  async take(): Promise<ReadonlyArray<SeenUse>> {
    const { uses } = this
    await Promise.all([this.hold, ...this.reads])
    return uses
  }

  private holdFor(work: Promise<unknown>) {
    const hold = Promise.all([this.hold, work]).then(() => {
      if (this.hold === hold) this.hold = undefined
    })
    this.hold = hold
  }

  private isNew(prototype: object) {
    return !this.hooked.has(prototype) && Boolean(this.hooked.add(prototype))
  }

  private add(use: SeenUse) {
    const isRepeat = (back: number) => keyOf(this.uses.at(-back)) === keyOf(use)
    if (use.call.startsWith("to.") && this.uses.at(-1)?.chain.length === 0) this.uses.pop()
    // A loop makes the same call again and again. Of two plain assertions, the second may yet give way to a call.
    if (isRepeat(1) && (use.chain.length > 0 || isRepeat(2))) this.uses.pop()
    if (this.uses.length >= maxUses) this.uses.splice(maxUses / 2, 1)
    this.uses.push(use)
  }

  private onCall({ _objects, toImpl }: Connection, { id, guid, method, params = {}, metadata }: Call) {
    // The browser does not wait for a page's answers before it closes the page.
    if (method === "close" && this.reads.size > 0) this.holdFor(Promise.all(this.reads))
    const selectors = [params.selector, params.source, params.target].filter((it) => typeof it === "string")
    const client = selectors.length > 0 ? _objects.get(guid) : undefined
    // Assertions on a page's URL and title go through the root element.
    if (client?._type !== "Frame" || !toImpl || selectors[0] === ":root") return
    const chains = selectors.map((selector) => this.tracker.take(selector, metadata?.location))
    const frame = toImpl(client)
    this.watchActions(frame)
    const probe = client.getByTestId("")._selector
    this.tracker.take(probe, undefined)
    const configured = /\[(.+?)=/.exec(probe)?.[1]?.replaceAll('"', "") ?? ""
    const calls = chains.map((chain): Pending => {
      const use = {
        kind: kindOfCall(method, params),
        call: method === "expect" ? `${params.expression}` : method,
        chain: linksOf(chain),
        testIdAttribute: { read: namedTestId.exec(chain.selector)?.[1] ?? configured, configured },
        typed: params.value ?? params.text
      }
      const last = this.uses.at(-1)
      // An action that a loop repeats is one use, and its element is read once.
      if (
        !this.isTrial &&
        use.kind === "action" &&
        last?.reading &&
        last.typed === use.typed &&
        keyOf(last) === keyOf(use)
      )
        return { use: last, frame, isNot: false, isRead: true, isRepeat: true }
      this.add(use)
      return { use, frame, isNot: params.isNot ?? false }
    })
    this.pending.set(id, calls)
  }

  /** Every action of every supported version gets its element through this method, whose last argument acts on it. */
  private watchActions(frame: ServerFrame) {
    const prototype = Object.getPrototypeOf(frame)
    if (!this.isNew(prototype)) return
    around<Array<unknown>, unknown, ServerFrame>(prototype, "_retryWithProgressIfNotConnected", (retry, args, self) => {
      const [, target] = args
      const selector = typeof target === "string" ? target : Reflect.get(Object(target), "selector")
      const call = [...this.pending.values()]
        .flat()
        .find((it) => it.frame === self && it.use.chain.at(-1)?.selector === selector)
      const act = args.at(-1)
      if (!call || call.isRepeat || typeof act !== "function") return retry(...args)
      return retry(...args.slice(0, -1), (...given: Array<unknown>) => {
        const read = this.read(call, false)
        return isInFrame(call) ? read.then(() => act(...given)) : act(...given)
      })
    })
  }

  private onAnswer({ id, error, result }: Answer): Promise<unknown> | undefined {
    const calls = this.pending.get(id) ?? []
    this.pending.delete(id)
    const surveys = calls.flatMap((call) => {
      const hasFailed = error !== undefined || result?.matches === call.isNot
      if (this.isTrial && (hasFailed || neverWaits.test(call.use.call))) return this.survey(call, hasFailed)
      const read = call.isRead || hasFailed ? undefined : this.read(call, false)
      return read && isInFrame(call) ? read : []
    })
    return surveys.length > 0 ? Promise.all(surveys) : undefined
  }

  private async survey(call: Pending, hasFailed: boolean) {
    call.use.hasFailed = hasFailed
    if (!hasFailed) await this.read(call, false)
    const isEmpty = call.use.reading?.links.at(-1)?.count === 0
    if (hasFailed || (isEmpty && this.surveys++ < maxSurveys)) await this.read(call, true)
  }

  private read(call: Pending, withPage: boolean): Promise<unknown> {
    const { use, frame } = call
    call.isRead = true
    const chain = use.chain.map((it) => it.selector)
    const done = readChain(frame, chain, { testIdAttribute: use.testIdAttribute?.read ?? "", withPage })
      .then((reading) => {
        use.reading = reading
      })
      // The page has closed or moved on.
      .catch(() => {})
    const bounded = within(withPage ? surveyTimeoutMs : readTimeoutMs, done).finally(() => this.reads.delete(bounded))
    this.reads.add(bounded)
    return bounded
  }
}
