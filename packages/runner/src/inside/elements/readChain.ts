import { type ReadElement, readFingerprints } from "../../inspect/readFingerprints.ts"
import { readTouch, type SeenTouch } from "../../touch/readTouch.ts"

interface Injected {
  evaluate(run: () => void, argument: unknown): Promise<string>
}

type Resolved = { readonly frame: ServerFrame; readonly info: { readonly parsed: unknown; readonly world: string } }
type ContextOf = (world: string) => Promise<{ injectedScript(): Promise<Injected> }>

/** The frame behind Playwright's public one. Each version has one of each pair of methods. */
export interface ServerFrame {
  readonly selectors: {
    resolveFrameForSelector?(selector: string, options: object): Promise<Resolved | null>
    resolveFramesForSelector?(target: string | object, options?: object): Promise<ReadonlyArray<Resolved>>
  }
  readonly _context?: ContextOf
  readonly context?: ContextOf
}

type LinkReading = Partial<SeenTouch> & { readonly count: number }

export interface ChainReading {
  readonly url: string
  /** Null for a link in another frame than the last. */
  readonly links: ReadonlyArray<LinkReading | null>
  readonly isPassword: boolean
  readonly candidates?: ReadonlyArray<ReadElement>
  readonly found?: ReadonlyArray<ReadonlyArray<string>>
}

interface Request {
  /** Parsed, for each link. */
  readonly selectors: ReadonlyArray<unknown>
  readonly testIdAttribute: string
  readonly withPage: boolean
}

interface InPage {
  querySelectorAll(selector: unknown, root: Document): Array<Element>
}

/** Runs in the page, so it can use nothing from outside its own body. JSON crosses to Node faster than objects do. */
const chainReader = (injected: InPage, read: typeof readFingerprints, touch: typeof readTouch) => {
  const holds = (outer: Element, inner: Node | null | undefined): boolean =>
    Boolean(inner) && (inner === outer || holds(outer, inner?.parentNode ?? (inner as ShadowRoot).host))
  // A reading serves until the page changes. The observer stops at the first change, so a busy page pays for one.
  const known = new Map<Element, { readonly key: string; readonly touch: SeenTouch | undefined }>()
  const observer = new MutationObserver(() => {
    known.clear()
    observer.disconnect()
  })
  const touchOf = (element: Element, testIdAttribute: string) => {
    const key = JSON.stringify([testIdAttribute, element.getBoundingClientRect()])
    const earlier = known.get(element)
    if (earlier?.key === key) return earlier.touch
    const seen: SeenTouch | undefined = JSON.parse(touch([element], { testIdAttribute }, read) ?? "null")
    // Changes inside a shadow root do not reach the observer.
    if (element.getRootNode() === document && !element.shadowRoot) known.set(element, { key, touch: seen })
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true })
    return seen
  }
  return ({ selectors, testIdAttribute, withPage }: Request): string => {
    const matches = selectors.map((selector) => (selector ? injected.querySelectorAll(selector, document) : null))
    const last = matches.at(-1)?.[0]
    const describe = (all: ReadonlyArray<Element>): LinkReading => {
      const element = all.findLast((it) => holds(it, last)) ?? all[0]
      return { ...(element && touchOf(element, testIdAttribute)), count: all.length }
    }
    return JSON.stringify({
      url: location.href,
      links: matches.map((all) => all && describe(all)),
      isPassword: last?.matches("input[type=password]") ?? false,
      ...(withPage && {
        candidates: read([document.documentElement], { testIdAttribute, descend: true, withFacts: true }),
        found: matches.map((all) => read(all ?? [], { withPlace: false }).map((it) => it.xpath ?? ""))
      })
    } satisfies ChainReading)
  }
}

const asFunction = (source: string) => Object.assign(() => {}, { toString: () => source })
const first = asFunction(
  `(it, request) => (it.veraRead = (${chainReader})(it, ${readFingerprints}, ${readTouch}))(request)`
)
const again = asFunction("(it, request) => it.veraRead(request)")
const installed = new WeakSet<Injected>()

const resolve = async ({ selectors }: ServerFrame, selector: string): Promise<Resolved | null | undefined> => {
  if (!selectors.resolveFramesForSelector) return selectors.resolveFrameForSelector?.(selector, {})
  const takesTarget = /^async \w+\(target/.test(`${selectors.resolveFramesForSelector}`)
  return (await selectors.resolveFramesForSelector(takesTarget ? { selector, strict: false } : selector, {}))[0]
}

/**
 * Reads what each selector of a chain finds, in one round trip, with the script that Playwright keeps in a world of its
 * own. Unlike a public call, this leaves no step or trace entry, and the app cannot see it.
 */
export const readChain = async (
  root: ServerFrame,
  chain: ReadonlyArray<string>,
  options: Omit<Request, "selectors">
): Promise<ChainReading | undefined> => {
  const resolved = await Promise.all(chain.map((selector) => resolve(root, selector)))
  const last = resolved.at(-1)
  if (!last) return undefined
  const { frame, info } = last
  const injected = await (await (frame._context ?? frame.context)?.call(frame, info.world))?.injectedScript()
  if (!injected) return undefined
  const run = installed.has(injected) ? again : first
  installed.add(injected)
  const selectors = resolved.map((it) => (it?.frame === frame ? it.info.parsed : null))
  return JSON.parse(await injected.evaluate(run, { ...options, selectors }))
}
