import type { Locator } from "playwright-core"
import { readFingerprints } from "../../inspect/readFingerprints.ts"
import { readTouch, type TouchOptions } from "../../touch/readTouch.ts"
import type { Wait } from "../Wait.ts"
import { type Engine, engineOf, type InjectedHandle, selectorOf } from "./engineOf.ts"
import { type Reading, readElements, type State, type Wanted } from "./readElements.ts"
import { type Intent, type Watch, type Watched, watchInPage } from "./watchInPage.ts"

/** The longest that one call waits in the page, and so the longest that it outlives a test that was stopped. */
const sliceMs = 250
const pollMs = 20
/** While a page changes over, the old and the new may both match for a moment that Playwright would rarely see. */
const ambiguityGraceMs = 100

/** A document is sent the code once, with the first call. */
const taught = new WeakSet<InjectedHandle>()
const taughtTouch = new WeakSet<InjectedHandle>()
const touchSource = `(elements, options) => (${readTouch})(elements, options, ${readFingerprints})`
const firstCall = `(injected, watch) =>
  (injected.veraWatch = (watch) => (${watchInPage})(injected, watch, ${readElements}))(watch)`
const laterCall = "(injected, watch) => injected.veraWatch(watch)"

const publicStates: Record<State, (locator: Locator) => Promise<boolean>> = {
  visible: (locator) => locator.isVisible(),
  enabled: (locator) => locator.isEnabled({ timeout: 1000 }),
  editable: (locator) => locator.isEditable({ timeout: 1000 }),
  checked: (locator) => locator.isChecked({ timeout: 1000 })
}

/** Hears what `readTouch` gives whenever the locator finds something new. */
export interface Toucher {
  readonly options: TouchOptions
  readonly onTouch: (json: string) => void
}

export interface Look extends Watched {
  /** Where a click or fill was begun. */
  readonly begunIn?: { readonly engine: Engine; readonly injected: InjectedHandle }
}

/** Follows what a locator finds, with one round trip for each change. */
export class ElementWatch {
  private readonly locator: Locator
  private readonly wanted: Wanted
  private readonly wait: Wait
  private readonly intent: Intent | undefined
  private readonly toucher: Toucher | undefined
  private last: Look | undefined
  private ambiguousSinceMs: number | undefined

  constructor(locator: Locator, wanted: Wanted, wait: Wait, intent?: Intent, toucher?: Toucher) {
    this.toucher = toucher
    this.locator = locator
    this.wanted = wanted
    this.wait = wait
    this.intent = intent
  }

  /** Whether several elements have matched for long enough to be sure that the target is at fault. */
  get staysAmbiguous(): boolean {
    return this.ambiguousSinceMs !== undefined && performance.now() - this.ambiguousSinceMs >= ambiguityGraceMs
  }

  /** Answers at once the first time, and later when something has changed or `maxMs` have passed. */
  async next(maxMs = sliceMs): Promise<Look> {
    for (;;) {
      this.wait.signal.throwIfAborted()
      const engine = await engineOf(this.locator.page())
      const graceMs = this.ambiguousSinceMs === undefined || this.staysAmbiguous ? sliceMs : ambiguityGraceMs
      const waitMs = Math.min(maxMs, graceMs, this.wait.leftMs)
      const look = await (engine ? this.lookInside(engine, waitMs) : this.lookPublicly(waitMs))
      if (look) {
        this.ambiguousSinceMs = look.reading.count > 1 ? (this.ambiguousSinceMs ?? performance.now()) : undefined
        this.last = look
        if (look.touch) this.toucher?.onTouch(look.touch)
        return look
      }
      // The document went away under the call. That is no reading, not even of nothing.
      await new Promise((resolve) => setTimeout(resolve, 2))
    }
  }

  /** Playwright judges no page that is about to be replaced. Any of its waits holds back for that. */
  private awaitNavigation() {
    const { timeout, signal } = this.wait.options
    const options = { state: "attached", timeout: Math.max(timeout, 5000), signal } as const
    return this.locator.page().locator(":root").first().waitFor(options)
  }

  private async lookInside(engine: Engine, waitMs: number): Promise<Look | undefined> {
    const { wanted, last } = this
    const main = engine.mainFrame()
    if (main.pendingDocument()) await this.awaitNavigation()
    try {
      const places = await main.selectors.resolveFramesForSelector({ selector: selectorOf(this.locator), strict: true })
      const [place] = places
      if (places.length > 1) return await this.lookPublicly(waitMs)
      if (last && (!place || wanted.property)) await this.wait.pause(pollMs)
      if (!place) return { reading: { count: 0, texts: [] } }
      const isMain = place.frame === main
      // What an app adds to an element shows only in the app's own world.
      const world = await place.frame.context(wanted.property ? "main" : place.info.world)
      const injected = await world.injectedScript()
      // A trace lists only public calls, and Playwright alone maps a point through frames.
      const canBegin = isMain && !engine.browserContext.tracing._state?.recording
      const watch: Watch = {
        selector: place.info.parsed,
        isFrameVisible: place.frameVisible,
        wanted,
        intent: this.intent && (canBegin ? this.intent : { kind: "other" }),
        touch: this.toucher?.options,
        lastMark: last?.mark,
        waitMs: isMain ? waitMs : Math.min(waitMs, 50)
      }
      const call = taught.has(injected) ? laterCall : firstCall
      const teachesTouch = watch.touch && !taughtTouch.has(injected)
      const source = teachesTouch
        ? `(injected, watch) => (injected.veraTouch = ${touchSource}, (${call})(injected, watch))`
        : call
      const watched = await injected.internalEvaluateExpression<Watched>(source, { isFunction: true }, watch)
      taught.add(injected)
      if (teachesTouch) taughtTouch.add(injected)
      return { ...watched, begunIn: { engine, injected } }
    } catch (error) {
      if (error instanceof TypeError || main.isNonRetriableError(error) || this.locator.page().isClosed()) throw error
      return undefined
    }
  }

  private async lookPublicly(waitMs: number): Promise<Look | undefined> {
    if (this.last) await this.wait.pause(Math.min(waitMs, pollMs))
    await this.awaitNavigation()
    // Reading takes the first of several frames that match, where an assertion refuses them.
    if (/contentFrame|frameLocator/.test(String(this.locator))) await this.locator.first().isVisible()
    try {
      const reading: Reading = await this.locator.evaluateAll(readElements, this.wanted)
      if (reading.count === 1)
        for (const state of this.wanted.states ?? []) reading[state] = await publicStates[state](this.locator)
      const options = reading.count > 0 && this.toucher?.options
      const touch = options && (await this.locator.evaluateAll(new Function(`return ${touchSource}`)(), options))
      return { reading, touch: typeof touch === "string" ? touch : undefined }
    } catch (error) {
      if (/context was destroyed|was detached|not attached|Timeout \d+ms|strict mode/.test(String(error)))
        return undefined
      throw error
    }
  }
}
