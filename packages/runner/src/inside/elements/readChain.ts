import { type ReadElement, readFingerprints } from "../../inspect/readFingerprints.ts"

interface Injected {
  evaluate(run: () => void, argument: unknown): Promise<ChainReading>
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

interface LinkReading {
  readonly count: number
  readonly element: ReadElement | undefined
  readonly peers: ReadonlyArray<ReadElement>
}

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

/** Runs in the page, so it can use nothing from outside its own body. */
const chainReader = (injected: InPage, read: typeof readFingerprints) => {
  const holds = (outer: Element, inner: Node | null | undefined): boolean =>
    Boolean(inner) && (inner === outer || holds(outer, inner?.parentNode ?? (inner as ShadowRoot).host))
  /** The nearest elements that could be taken for it once it is gone. */
  const peersOf = (element: Element, testIdAttribute: string) => {
    const hasTestId = (it: Element) => testIdAttribute.split(",").some((name) => it.hasAttribute(name.trim()))
    const isLike = (it: Element) =>
      !element.matches("div, span") || (hasTestId(it) && hasTestId(element)) || it.className === element.className
    const alike = [...(element.getRootNode() as Document).querySelectorAll(CSS.escape(element.localName))].filter(
      isLike
    )
    const at = alike.indexOf(element)
    return alike
      .slice(Math.max(0, at - 6), at + 7)
      .filter((it) => !holds(it, element) && !holds(element, it) && it.getClientRects().length > 0)
  }
  return ({ selectors, testIdAttribute, withPage }: Request): ChainReading => {
    const matches = selectors.map((selector) => (selector ? injected.querySelectorAll(selector, document) : null))
    const last = matches.at(-1)?.[0]
    const chosen = matches.map((all) => all?.findLast((it) => holds(it, last)) ?? all?.[0])
    const peers = chosen.map((it) => (it ? peersOf(it, testIdAttribute) : []))
    const distinct = [...new Set([...chosen.filter((it) => it !== undefined), ...peers.flat()])]
    const elements = new Map<unknown, ReadElement>(
      read(distinct, { testIdAttribute }).map((it, at) => [distinct[at], it])
    )
    const describe = (all: ReadonlyArray<Element>, at: number) => ({
      count: all.length,
      element: elements.get(chosen[at]),
      peers: (peers[at] ?? []).flatMap((it) => elements.get(it) ?? [])
    })
    return {
      url: location.href,
      links: matches.map((all, at) => all && describe(all, at)),
      isPassword: last?.matches("input[type=password]") ?? false,
      ...(withPage && {
        candidates: read([document.documentElement], { testIdAttribute, descend: true, withFacts: true }),
        found: matches.map((all) => read(all ?? [], { withPlace: false }).map((it) => it.xpath ?? ""))
      })
    }
  }
}

const asFunction = (source: string) => Object.assign(() => {}, { toString: () => source })
const first = asFunction(`(it, request) => (it.veraRead = (${chainReader})(it, ${readFingerprints}))(request)`)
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
  return injected.evaluate(run, {
    ...options,
    selectors: resolved.map((it) => (it?.frame === frame ? it.info.parsed : null))
  })
}
