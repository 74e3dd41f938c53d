import type { Step, StepPath, StepResult } from "@vera/core/steps"
import type { Download, Locator, Page } from "playwright-core"
import type { Problems } from "./page/Problems.ts"
import type { Scope } from "./variables/Variables.ts"

export interface StepEvent {
  /** A position in the attempt's `steps`. */
  readonly index: number
  /** As written, with its placeholders. */
  readonly step: Step
  readonly path: StepPath
  readonly title: string
  /** The tab that the test is turned to. Undefined in a test without a browser. */
  readonly page: Page | undefined
}

export interface HttpMessage {
  /** In lower case. A repeated header has a line for each value. */
  readonly headers: Readonly<Record<string, string>>
  readonly body: Buffer | undefined
}

/** One request of an HTTP step, with its response. Each redirect is one more. Nothing in it is redacted. */
export interface Exchange {
  readonly request: HttpMessage & { readonly method: string; readonly url: string }
  readonly response: HttpMessage & { readonly status: number; readonly body: Buffer }
  readonly startedAtMs: number
  readonly durationMs: number
}

export type TargetField = "target" | "to"

/** A step's failure as it happens. Nothing in it is redacted. */
export interface RawFailure {
  readonly error: unknown
  /** With its placeholders filled in, if it came so far. */
  readonly filled: Step
  readonly scope: Scope
  readonly problems: Problems | undefined
}

type Hook<Args extends ReadonlyArray<unknown>> = ((...args: Args) => unknown) | undefined

/** Hears of a test as it runs. The test waits for each promise that a hook returns, but for that of `onStall`. */
export interface StepObserver {
  /** Also called for `use` and `if`, around the steps inside them. */
  readonly beforeStep?: Hook<[event: StepEvent]>
  readonly afterStep?: Hook<[event: StepEvent & { readonly result: StepResult }]>
  /** After `afterStep`, for the step that failed and not those around it. The test may yet go on. */
  readonly onFailure?: Hook<[failure: RawFailure, event: StepEvent]>
  /** What `readTouch` gave of a step's target. Only with this hook is it read. The last call of a step counts. */
  readonly onTouch?: Hook<[json: string, field: TargetField, event: StepEvent]>
  /** The last step has ended. */
  readonly onEnd?: Hook<[problems: Problems | undefined]>
  /** A step has taken a second and is not done. Called once a step. */
  readonly onStall?: Hook<[event: StepEvent]>
  /** A secret is about to be typed into this element, or is about to be read from it. */
  readonly beforeSecret?: Hook<[locator: Locator]>
  readonly onExchange?: Hook<[exchange: Exchange, event: StepEvent]>
  /** A file was read for an upload. The path is absolute. */
  readonly onRead?: Hook<[path: string]>
  /** The observer takes the picture, since it knows what to mask. Without this hook, none is taken. */
  readonly onScreenshot?: Hook<
    [
      shot: { readonly page: Page; readonly locator?: Locator; readonly name?: string; readonly fullPage?: boolean },
      event: StepEvent
    ]
  >
  /** The download is complete. It is deleted when the test ends. */
  readonly onDownload?: Hook<[download: Download, event: StepEvent]>
}

/** One observer that calls each of several in turn. */
export const joinObservers = (...observers: ReadonlyArray<StepObserver | undefined>): StepObserver => {
  const joined: Record<string, (...args: ReadonlyArray<unknown>) => unknown> = {}
  for (const [name, hook] of observers.flatMap((observer) => Object.entries(observer ?? {}))) {
    const before = joined[name]
    if (hook) joined[name] = before ? async (...args) => [await before(...args), await hook(...args)] : hook
  }
  return joined
}
