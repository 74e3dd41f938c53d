import { findSourceMap } from "node:module"
import { fileURLToPath } from "node:url"

/** Absolute. */
export interface Place {
  readonly file: string
  readonly line: number
  readonly column: number
}

/** A locator's whole selector, the call that made it, and the locator that it was made from. */
export interface Chain {
  readonly selector: string
  readonly parent: Chain | undefined
  readonly place: () => Place | undefined
}

interface ClientLocator {
  _selector?: string | undefined
}

const locatorDepth = 10
const callDepth = 30
const recentReads = 3
const isPlaywright = /node_modules[\\/](playwright(-core)?|@playwright[\\/]test)[\\/]lib[\\/]/

/** The frame that called into Playwright, whose own stack formatter has mapped it to the original source. */
const callerIn = (stack: unknown): Place | undefined => {
  const frames = `${stack}`.split("\n")
  for (const frame of frames.slice(frames.findIndex((it) => isPlaywright.test(it)) + 1)) {
    const [, named, bare] = /^\s+at (?:.*? \((.+)\)|(?:async )?(.+))$/.exec(frame) ?? []
    const [, path, line, column] = /^(.+):(\d+):(\d+)$/.exec(named ?? bare ?? "") ?? []
    if (!path || path.startsWith("node:") || isPlaywright.test(path)) continue
    return { file: path.startsWith("file:") ? fileURLToPath(path) : path, line: Number(line), column: Number(column) }
  }
  return undefined
}

/** The ES module loader of older versions keeps its source maps in another thread, so Node has to keep them too. */
const isLoaderApart = () => /experimental-loader/.test(process.env.NODE_OPTIONS ?? "")

const mappedByNode = (_: unknown, frames: ReadonlyArray<NodeJS.CallSite>) =>
  frames
    .map((frame) => {
      const [file, line, column] = [frame.getFileName() ?? "", frame.getLineNumber() ?? 1, frame.getColumnNumber() ?? 1]
      const entry = findSourceMap(file)?.findEntry(line - 1, column - 1)
      const at = entry && "originalLine" in entry ? [entry.originalLine + 1, entry.originalColumn + 1] : [line, column]
      return `    at ${file}:${at.join(":")}`
    })
    .join("\n")

/**
 * Learns where each locator is made, and which one a call comes from. It watches the field that holds a locator's
 * selector: a wrapper around the methods would be on the stack, where Playwright would take it for the user's code.
 */
export class LocatorTracker {
  private reads: Array<Chain> = []
  private readonly unsent = new Map<string, Chain>()

  private readonly isMappedByNode = isLoaderApart()

  constructor() {
    if (this.isMappedByNode) process.setSourceMapsEnabled(true)
  }

  /** @param prototype That of Playwright's `Locator`. */
  watch(prototype: object): void {
    const tracker = this
    Object.defineProperty(prototype, "_selector", {
      configurable: true,
      set: function first(this: ClientLocator, initial: string | undefined) {
        let chain: Chain | undefined
        const get = () => {
          if (chain) tracker.noteRead(chain)
          return chain?.selector
        }
        const assign = (selector: string | undefined, below: (...args: never) => unknown) => {
          if (selector !== undefined) chain = tracker.derive(selector, below)
        }
        const set = (selector: string | undefined) => assign(selector, set)
        Object.defineProperty(this, "_selector", { configurable: true, enumerable: true, get, set })
        assign(initial, first)
      }
    })
  }

  /**
   * The locator that has just given this selector to a call. A call such as `page.click("a")` has none, and stands for one.
   *
   * @param location Where Playwright says that the call is.
   */
  take(selector: string, location: Place | undefined): Chain {
    const chain = this.unsent.get(selector)
    this.unsent.delete(selector)
    this.reads = []
    const place = !chain && this.isMappedByNode ? this.placeOfCaller(callDepth, this.take) : () => location
    return chain ?? { selector, parent: undefined, place }
  }

  forget(): void {
    this.unsent.clear()
    this.reads = []
  }

  private noteRead(chain: Chain) {
    this.unsent.set(chain.selector, chain)
    this.reads = [...this.reads.slice(1 - recentReads), chain]
  }

  private derive(selector: string, below: (...args: never) => unknown): Chain {
    const parent = this.reads.find((it) => selector === it.selector || selector.startsWith(`${it.selector} >> `))
    for (const it of this.reads) this.unsent.delete(it.selector)
    this.reads = []
    if (parent?.selector === selector) return parent
    return { selector, parent, place: this.placeOfCaller(locatorDepth, below) }
  }

  private placeOfCaller(depth: number, below: (...args: never) => unknown): Chain["place"] {
    const holder: { stack?: unknown } = {}
    const { stackTraceLimit, prepareStackTrace } = Error
    if (this.isMappedByNode) Error.prepareStackTrace = mappedByNode
    Error.stackTraceLimit = depth
    Error.captureStackTrace(holder, below)
    const { stack } = holder
    Object.assign(Error, { stackTraceLimit, prepareStackTrace })
    return () => callerIn(stack)
  }
}
