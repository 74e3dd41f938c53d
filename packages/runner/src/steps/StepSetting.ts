import type { Environment } from "@vera/core"
import type { Failure, Session, StepResult, StepTest } from "@vera/core/steps"
import type { Page } from "playwright-core"
import type { StepObserver } from "./StepObserver.ts"

/** What steps need of the catalog's `Secrets`. */
export interface Redactor {
  add(value: string): unknown
  mask(text: string): string
  isIn(text: string): boolean
}

export interface StepSetting {
  readonly test: StepTest
  readonly environment: Environment
  /** Override the environment's and the test's. */
  readonly variables?: Readonly<Record<string, unknown>> | undefined
  /** The values of `environment.secrets`. */
  readonly secrets: Readonly<Record<string, string>>
  /** Is told of the secrets that steps come by: one-time codes, passwords, and what `store` keeps with `secret`. */
  readonly redactor: Redactor
  /** Called once, before the first step. Undefined for a test that needs no browser. */
  readonly page: (() => Promise<Page>) | undefined
  /** The cookies of a test without a page. */
  readonly session?: Session | undefined
  /** Paths of uploads start here, and stay inside it or its git repository. Without it, only inline files. */
  readonly folder?: string | undefined
  /** HTTP steps go through it. */
  readonly proxy?: string | undefined
  /** How long clean-up may go on once `signal` has aborted. By default, not at all. */
  readonly cleanupGraceMs?: number | undefined
  /** Stops the test at once. The test's own `timeoutMs` needs no signal: see `longestRunMs`. */
  readonly signal: AbortSignal
  readonly observer?: StepObserver | undefined
}

export interface StepsOutcome {
  readonly steps: Array<StepResult>
  readonly failure?: Failure
  /** The variables that steps set, without those that hold a secret. */
  readonly values: Record<string, unknown>
  /** The cookies after a test without a page. */
  readonly session?: Session
}

export const defaultTimeoutMs = 30_000
/** How long a failure may take to describe. */
export const diagnosisMs = 3_000

/**
 * `runSteps` keeps the test's time limit itself, so that it can say what the test was waiting for and then clean up,
 * which has the same time again. It ends within this long of getting its page, unless an observer holds it up.
 */
export const longestRunMs = ({ timeoutMs, cleanup }: StepTest): number =>
  (timeoutMs || defaultTimeoutMs) * (cleanup?.length ? 2 : 1) + diagnosisMs + 2_000
