import * as Context from "effect/Context"
import type * as Stream from "effect/Stream"
import type { Touches } from "../repair/Touches.ts"
import type { Vault } from "../role/Vault.ts"
import type { StepJob } from "../steps/StepJob.ts"
import type { Artifact, StepRun } from "../steps/StepRun.ts"
import type { Suite } from "../test/Suite.ts"
import type { TestCase, Variant } from "../test/TestCase.ts"
import type { VeraError } from "../VeraError.ts"
import type { Environment } from "./Environment.ts"
import type { Outcome } from "./Outcome.ts"
import type { Recording } from "./Recording.ts"

/** What it takes to run the tests of a step suite. */
export interface SuiteSteps {
  /** By test id. `folder` is absolute, and holds the test's file. */
  readonly jobs: ReadonlyMap<string, { readonly job: StepJob; readonly folder: string }>
  readonly vault: Vault["Type"]
  /** An absolute path, under which each run that keeps evidence gets a folder. */
  readonly artifactsDir: string
  /** How many tests run at once. By default, chosen from the number of cores. */
  readonly workers?: number | undefined
  /** Roles log in although their sessions may be good, since the change under test may have broken the login. */
  readonly mustLogIn?: boolean | undefined
}

/** A run of one suite: a Playwright config, or the step tests. */
export interface Job {
  /** Present for a step suite. */
  readonly steps?: SuiteSteps | undefined
  /** The repository's absolute path. */
  readonly root: string
  /** The repository's files, against which the sources of source maps are resolved. */
  readonly files: ReadonlySet<string>
  readonly suite: Suite
  /** The tests to run, in the order to start them. When absent, whatever Playwright picks from `args`. */
  readonly tests?: ReadonlyArray<TestCase> | undefined
  /** Passed to Playwright as they are. */
  readonly args: ReadonlyArray<string>
  readonly environment: Environment
  /** Env files that git ignores, whose secrets are masked too. */
  readonly envFiles?: ReadonlyArray<string> | undefined
  /** An absolute path for redacted copies of what failed Playwright tests attach. Without it, none is made. */
  readonly artifactsDir?: string | undefined
  /**
   * Makes the run a trial: Playwright loads these texts in place of the repository files that name them, and the page
   * is surveyed wherever a locator fails.
   */
  readonly trial?: ReadonlyMap<string, string> | undefined
  /** Receives what Playwright and the suite's reporters print, with secrets masked. */
  readonly onOutput: (text: string) => void
}

export interface PlannedTest {
  readonly id: string
  readonly variant: Variant
}

export type RunEvent =
  /** Comes first: everything that Playwright means to run, setup projects included. */
  | { readonly _tag: "Planned"; readonly tests: ReadonlyArray<PlannedTest> }
  | ({ readonly _tag: "Started" } & PlannedTest)
  /** Once per planned test, after its last attempt. */
  | ({
      readonly _tag: "Finished"
      readonly outcome: Outcome
      readonly run?: StepRun
      /** Of a step test that passed. */
      readonly touches?: Touches
      /** Of a Playwright test's failed attempts: those that could be redacted. */
      readonly artifacts?: ReadonlyArray<Artifact>
    } & PlannedTest)
  /**
   * After `Finished`, for each test that ran: the union of its attempts and of all that it inherits from setup
   * projects, global set-up, hooks, worker fixtures and server start-up.
   */
  | ({ readonly _tag: "Recorded"; readonly recording: Recording } & PlannedTest)
  /** An origin of the app that tests reached. */
  | { readonly _tag: "Reached"; readonly url: string }
  /** Something outside any test went wrong, so the run cannot count as complete. */
  | { readonly _tag: "Problem"; readonly message: string }

export class Executor extends Context.Tag("vera/Executor")<
  Executor,
  {
    /** Fails only when nothing could run. Interrupting the stream stops every process that it started. */
    readonly run: (job: Job) => Stream.Stream<RunEvent, VeraError>
  }
>() {}
