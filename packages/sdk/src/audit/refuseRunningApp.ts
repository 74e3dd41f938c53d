import { VeraError } from "@vera/core"
import { probePort } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"

const probeTimeoutMs = 5000

/** Between runs the audit has no app up, so one that answers then does not run from the copy. */
export const refuseRunningApp = (urls: Iterable<string>): Effect.Effect<void, VeraError> =>
  Effect.forEach(
    urls,
    (url) =>
      Effect.filterOrFail(
        probePort(url, probeTimeoutMs),
        (state) => state !== "open",
        () =>
          new VeraError({
            code: "audit_failed",
            message: `An app is already running at ${new URL(url).origin}, and no fault in the audit's copy would reach it. Stop it, and let Playwright's webServer or an environment's "start" launch the app. If it is a service that the app only uses, list it in the environment's "origins".`
          })
      ),
    { discard: true }
  ).pipe(
    // The last run's server may need a moment to let go of its port.
    Effect.retry({ times: 10, schedule: Schedule.spaced("200 millis") })
  )
