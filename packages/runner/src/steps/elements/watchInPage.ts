import type { TouchOptions } from "../../touch/readTouch.ts"
import type { Reading, readElements, Wanted } from "./readElements.ts"

interface Interceptor {
  stop(): unknown
}

/** The part of the script that Playwright keeps in each document which Vera calls. */
export interface Injected {
  querySelectorAll(selector: unknown, root: Node): Array<Element>
  elementState(element: Element, state: string, isFrameVisible: boolean): { matches: boolean }
  checkElementStates(element: Element, states: Array<string>, isFrameVisible: boolean): Promise<unknown>
  setupHitTargetInterceptor(element: Element, action: "mouse", point: Point, isTrial: boolean): Interceptor | string
  fill(element: Element, value: string): string
  utils: { builtins: Pick<Window, "setTimeout" | "clearTimeout" | "requestAnimationFrame" | "performance"> }
  veraClick?: Interceptor
  veraTouch?: (elements: ReadonlyArray<Element>, options: TouchOptions) => string | undefined
}

export interface Point {
  readonly x: number
  readonly y: number
}

/** What a step means to do once one element has all the wanted states. `click` and `fill` are begun in the same call. */
export type Intent = { readonly kind: "click" | "other" } | { readonly kind: "fill"; readonly value: string }

export interface Watched {
  readonly reading: Reading
  /** Tells this reading from the next. */
  readonly mark?: string
  /** Where to click. From now on, a click that would land on another element is stopped. */
  readonly point?: Point
  /** `needsinput`: the field has the focus, and its text is selected. */
  readonly filled?: string
  /** What `readTouch` gives. */
  readonly touch?: string | undefined
}

export interface Watch {
  readonly selector: unknown
  readonly isFrameVisible: boolean
  readonly wanted: Wanted
  readonly intent: Intent | undefined
  readonly touch: TouchOptions | undefined
  readonly lastMark: string | undefined
  readonly waitMs: number
}

/**
 * Reads elements as soon as they differ from the last reading, or after `waitMs`. It runs in the page, so it can use
 * nothing from outside its own body.
 */
export const watchInPage = async (injected: Injected, watch: Watch, read: typeof readElements): Promise<Watched> => {
  const { setTimeout, clearTimeout, requestAnimationFrame, performance } = injected.utils.builtins
  const { wanted, intent, isFrameVisible } = watch
  const endsAtMs = performance.now() + watch.waitMs
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))
  /** Values, styles and shadow roots change with no mutation of the document, so a timer stands behind it. */
  const change = (ms: number) =>
    new Promise<void>((resolve) => {
      const done = () => {
        observer.disconnect()
        clearTimeout(timer)
        resolve()
      }
      const observer = new MutationObserver(done)
      const timer = setTimeout(done, ms)
      observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true })
    })

  /** The middle of an element that needs no scrolling. */
  const pointOf = (element: Element): Point | undefined => {
    const { left, top, right, bottom } = element.getBoundingClientRect()
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) return undefined
    const box = [...element.getClientRects()].find(({ width, height }) => width * height > 0.99)
    const round = (pixels: number) => Math.trunc(pixels * 100) / 100
    return box && { x: round(box.x + box.width / 2), y: round(box.y + box.height / 2) }
  }
  const begin = async (element: Element): Promise<Partial<Watched>> => {
    if (intent?.kind === "fill") {
      const hindrance = await injected.checkElementStates(element, ["non-inert"], true)
      return hindrance ? {} : { filled: injected.fill(element, intent.value) }
    }
    if (intent?.kind !== "click" || !pointOf(element)) return {}
    if (await injected.checkElementStates(element, ["visible", "enabled", "stable", "non-inert"], true)) return {}
    const point = pointOf(element)
    const interceptor = point && injected.setupHitTargetInterceptor(element, "mouse", point, false)
    if (typeof interceptor !== "object") return {}
    injected.veraClick = interceptor
    return { point }
  }

  let hasWaited = watch.lastMark !== undefined
  for (;;) {
    const startedAtMs = performance.now()
    const elements = injected.querySelectorAll(watch.selector, document)
    const element = elements.length === 1 ? elements[0] : undefined
    const pending = read(elements, wanted)
    const states: Partial<Reading> = {}
    try {
      if (element)
        for (const state of wanted.states ?? [])
          states[state] = injected.elementState(element, state, isFrameVisible).matches
    } catch (error) {
      states.error = error instanceof Error ? error.message : String(error)
    }
    const reading = { ...(await pending), ...states }
    const mark = wanted.property ? String(Math.random()) : JSON.stringify(reading)
    const isReady = intent && element && (wanted.states ?? []).every((state) => reading[state])
    if (isReady && hasWaited && intent.kind !== "click") {
      // An element that has only just come may get its handlers after the next paint. A click waits for two anyway.
      hasWaited = false
      await Promise.race([new Promise((resolve) => requestAnimationFrame(resolve)), pause(50)])
      await pause(0)
      continue
    }
    const touch = () => watch.touch && injected.veraTouch?.(elements, watch.touch)
    if (isReady) {
      // The element is read while a click waits for it to be still, and before any event changes it.
      const [begun, seen] = [begin(element), touch()]
      return { reading, mark, touch: seen, ...(await begun) }
    }
    const leftMs = endsAtMs - performance.now()
    // An action that is not ready has no use for a reading, unless it shows that waiting is in vain.
    const isNews = mark !== watch.lastMark && (!intent || elements.length > 1 || reading.error !== undefined)
    if (isNews || leftMs <= 0) return { reading, mark, touch: isNews && !intent ? touch() : undefined }
    hasWaited = true
    // Looking takes at most a third of the page's time, and never comes in the middle of the app's own task.
    const costMs = performance.now() - startedAtMs
    await change(Math.min(leftMs, Math.max(25, costMs * 10)))
    await pause(Math.min(leftMs, costMs * 2))
  }
}
