import type { Locator, Page } from "playwright-core"
import { loadPlaywright } from "../../driver/loadPlaywright.ts"

/** A handle on Playwright's script in one document. */
export interface InjectedHandle {
  internalEvaluateExpression<Result>(source: string, options: { isFunction: true }, argument?: unknown): Promise<Result>
}

export interface Progress {
  log(): void
  race<Value>(work: Promise<Value>): Promise<Value>
}

export interface EngineFrame {
  readonly selectors: {
    resolveFramesForSelector(target: {
      selector: string
      strict: boolean
    }): Promise<
      ReadonlyArray<{ frame: EngineFrame; frameVisible: boolean; info: { parsed: unknown; world: "main" | "utility" } }>
    >
  }
  context(world: "main" | "utility"): Promise<{ injectedScript(): Promise<InjectedHandle> }>
  pendingDocument(): unknown
  isNonRetriableError(error: unknown): boolean
  raceAgainstEvaluationStallingEvents<Value>(work: () => Promise<Value>): Promise<Value>
}

/** What Vera uses of the page object that lies behind Playwright's public one, in the version that it pins. */
export interface Engine {
  readonly _locatorHandlers: ReadonlyMap<unknown, unknown>
  readonly browserContext: { readonly tracing: { readonly _state?: { readonly recording: boolean } } }
  readonly frameManager: {
    waitForSignalsCreatedBy<Value>(progress: Progress, waitAfter: true, work: () => Promise<Value>): Promise<Value>
  }
  mainFrame(): EngineFrame
}

const engines = new WeakMap<Page, Engine | undefined>()

/**
 * Public calls cannot wait inside the page, and take several round trips each. Only a Chromium that this process
 * drives with Vera's own copy of Playwright has an engine. Any other page is driven through public calls alone.
 */
export const engineOf = async (page: Page): Promise<Engine | undefined> => {
  if (!engines.has(page)) {
    const { chromium } = loadPlaywright()
    const isOwn = page.context().browser()?.browserType() === chromium
    engines.set(page, isOwn ? Reflect.get(page, "_connection").toImpl?.(page) : undefined)
  }
  const engine = engines.get(page)
  // A caller's locator handlers run only in public calls.
  return engine?._locatorHandlers.size === 0 ? engine : undefined
}

export const selectorOf = (locator: Locator): string => Reflect.get(locator, "selectorForQuery").call(locator)
