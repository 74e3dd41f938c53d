import type { Secrets } from "@vera/catalog/inside"
import type { Symptoms, VeraError } from "@vera/core"
import type { InspectionRun, Narrowing, StepJob, StepResult, StepRun, Vault } from "@vera/core/steps"
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Page } from "playwright-core"
import type { LaunchedOptions } from "../driver/LaunchedDriver.ts"
import type { GoOn } from "../inspect/Inspector.ts"
import type { StepObserver } from "../steps/StepObserver.ts"
import type { LostTarget } from "../touch/watchLosses.ts"
import type { BrowseJob, Browsing } from "./browse.ts"
import type { Trail } from "./Trail.ts"

export interface StepRunnerOptions extends LaunchedOptions {
  /** An absolute path, under which each run that keeps evidence gets a folder. */
  readonly artifactsDir: string
  /** Runs the tests in this page, one at a time, in place of a browser of the runner's own. */
  readonly page?: Page | undefined
  /** What to mask besides each job's own secrets. By default, the secrets among this process's variables. */
  readonly redactor?: Secrets | undefined
}

/** What an attempt offers whoever watches it. */
export interface Observed {
  /** Teaches the redactor the secrets that the page has been given so far. */
  readonly learn: () => Promise<unknown>
  readonly signal: AbortSignal
}

export interface StepRunOptions {
  /** Runs that are given the same object share their roles' logins. */
  readonly vault: Vault["Type"]
  /** Where the paths of uploads start. Without it, a test can upload only inline files. */
  readonly folder?: string | undefined
  /** Hears of each step that has ended, with secrets masked. `attempt` counts from 0. */
  readonly onStep?: ((step: StepResult, attempt: number) => void) | undefined
  /** Gets what a test had done when its run was interrupted. */
  readonly onCancel?: ((run: StepRun) => void) | undefined
  /** Watches each attempt. By the end of the run, `redactor` knows every secret that the page was given. */
  readonly observe?: ((redactor: Secrets, attempt: Observed) => StepObserver) | undefined
  /** A pass then has `touches`. */
  readonly recordsTouches?: boolean | undefined
  /** The test waits for it whenever a target finds no element, or several. */
  readonly onLost?: ((lost: LostTarget) => Promise<void>) | undefined
  /** With `recordsTouches`, hears what went wrong around each attempt. */
  readonly onSymptoms?: ((symptoms: Symptoms) => void) | undefined
  /** Gathers the test's footprint. */
  readonly trail?: Trail | undefined
}

export interface StepRunner {
  /** How many tests run at once. Further runs wait their turn. */
  readonly workers: number
  /** A test that cannot run has the status `error` and a code. Interruption cancels it, and waits for its clean-up. */
  readonly run: (job: StepJob, options: StepRunOptions) => Effect.Effect<StepRun>
  /** Runs a job's steps, and lists the elements of the page that they leave. While all has passed, `goOn` can add more. */
  readonly inspect: (
    job: StepJob,
    narrowing: Narrowing,
    options: StepRunOptions & { readonly goOn?: GoOn | undefined }
  ) => Effect.Effect<InspectionRun>
  /** Lends a browser, logged in as the role, for work of the caller's own. That takes one test's turn. */
  readonly browse: <A>(
    job: BrowseJob,
    vault: Vault["Type"],
    use: (browsing: Browsing) => Promise<A>
  ) => Effect.Effect<A, VeraError>
  /** Starts a browser for a job that is soon to run, if it needs one. */
  readonly prepare: (job: StepJob) => void
}

export type MakeStepRunner = (options: StepRunnerOptions) => Effect.Effect<StepRunner, VeraError, Scope.Scope>
