import type { LostSelector, Reason, Symptoms } from "@vera/core"
import type { Reading } from "./readFailure.ts"
import type { LostHook } from "./readHookEdit.ts"

/** What has changed for one test since some earlier state of the code. */
export interface Changes {
  /** Changes to the app that the test is known to reach. */
  readonly app: ReadonlyArray<Reason>
  /** Changes that it may reach: to settings, or to code that was not recorded. */
  readonly possible: ReadonlyArray<Reason>
  /** Changes to the test, its fixtures and its page objects. */
  readonly test: ReadonlyArray<Reason>
  /** Something changed that may run on the server, whether or not this test reaches it. */
  readonly touchesServer: boolean
  readonly lostSelectors: ReadonlyArray<LostSelector>
  /** Hooks that the files of `app` took off elements which they still have. */
  readonly lostHooks: ReadonlyArray<LostHook & { readonly path: string }>
  /** `app` changes nothing but hooks, and no script or style of the app relies on the old ones. */
  readonly isOnlyHooks: boolean
}

/** All that is known of one failed or flaky test. */
export interface Case {
  readonly passedOnRetry: boolean
  readonly failure: Reading
  /** Those that its passing runs, and its run on the base, did not have. URLs of the app are paths. */
  readonly newSymptoms: Symptoms
  /** Since it last passed, or else since the base. */
  readonly recent: Changes
  /** The whole change under test, on which it may have passed by luck. */
  readonly sinceBase: Changes
  /** Its latest run on the base. */
  readonly onBase?: { readonly commit: string; readonly status: string; readonly isSameFailure: boolean } | undefined
  /** On this same code, it has failed in this way before and then passed. */
  readonly hasRecovered: boolean
  readonly hasPassed: boolean
  /** The app that was tested does not hold the working tree's code. */
  readonly isBuildStale: boolean
}

export const unknownChanges = (detail: string): Changes => ({
  app: [],
  possible: [{ kind: "blind", detail }],
  test: [],
  touchesServer: true,
  lostSelectors: [],
  lostHooks: [],
  isOnlyHooks: false
})
