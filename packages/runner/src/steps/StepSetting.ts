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
  /** Stops the test at once. The test's own `timeoutMs` needs no signal. */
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
