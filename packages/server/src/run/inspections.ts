import { stepsToInspect } from "@vera/core/steps"
import { api } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { refuseCredentials } from "../environment/refuseCredentials.ts"
import { onlyOnce } from "./onlyOnce.ts"
import { readRun } from "./runRows.ts"
import { queueUnsaved } from "./scenarios.ts"

export const inspections = implement(api.inspections, {
  *start(principal, input) {
    const { projectId, url, steps = [], role, within, search, controlsOnly, limit, ...options } = input
    yield* refuseCredentials(url)
    const queue = Effect.fnUntraced(function* (runId: string) {
      const planned = {
        environment: yield* readEnvironment(principal, projectId, options.environment),
        // Steps can do whatever a scenario can, so the same bounds hold.
        source: steps.length > 0 ? ("scenario" as const) : ("inspection" as const),
        definition: stepsToInspect(url, steps),
        narrowing: { within, search, controlsOnly, limit },
        role
      }
      yield* queueUnsaved(principal, planned, { ...options, evidence: "never" }, runId)
    })
    return yield* readRun(principal, yield* onlyOnce(principal, "inspections.start", input, queue))
  }
})
