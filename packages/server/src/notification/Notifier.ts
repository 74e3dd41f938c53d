import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { repeatEvery } from "../operation/repeatEvery.ts"
import { Settings } from "../settings/Settings.ts"
import { announceSuiteRuns } from "./announceSuiteRuns.ts"
import { sendDue } from "./outbox.ts"
import { sendDigests } from "./sendDigests.ts"

/** A process that only works sends nothing, since it may not know the address that links start with. */
export const Notifier = Layer.scopedDiscard(
  Effect.gen(function* () {
    if ((yield* Settings).mode === "worker") return
    yield* repeatEvery("2 seconds", "telling of suite runs", announceSuiteRuns)
    yield* repeatEvery("10 seconds", "making digests", sendDigests)
    // A slow receiver must not hold up the next turn.
    yield* repeatEvery("1 second", "sending notifications", Effect.forkScoped(Effect.ignoreLogged(sendDue)))
  })
)
