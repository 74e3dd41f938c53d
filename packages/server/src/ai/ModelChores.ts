import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { repeatEvery } from "../operation/repeatEvery.ts"
import { draftProposals } from "../proposal/draftProposals.ts"
import { askAboutRepairs } from "../repair/askAboutRepairs.ts"
import { Settings } from "../settings/Settings.ts"

/** What waits for a model. Any number of processes may do it at once, but one that only works opens no key. */
export const ModelChores = Layer.scopedDiscard(
  Effect.gen(function* () {
    if ((yield* Settings).mode === "worker") return
    yield* repeatEvery("1 second", "drafting tests", draftProposals)
    yield* repeatEvery("1 second", "asking about repairs", askAboutRepairs)
  })
)
