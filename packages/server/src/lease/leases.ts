import { api, Id, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { startSuiteRun } from "../suite/startSuiteRun.ts"
import { planSuite, suiteRows } from "../suite/suites.ts"
import { finishLease } from "./finishLease.ts"
import { agentOf } from "./heldBy.ts"
import { lockRole, refreshRole, releaseRole, releaseSecrets, unlockRole } from "./leaseVault.ts"
import { countQueued, releaseLease, renewLease, storeArtifact } from "./runLeases.ts"
import { takeLease } from "./takeLease.ts"

export const leases = implement(api.leases, {
  *take(agent, { waitMs }) {
    return { lease: (yield* takeLease(agentOf(agent), waitMs)) ?? null }
  },
  *queued(agent) {
    return { runs: yield* countQueued(agentOf(agent)) }
  },
  *renew(agent, { progress, ...held }) {
    yield* renewLease(agentOf(agent), held, progress)
  },
  *finish(agent, { result, takesNext, ...held }) {
    return { lease: (yield* finishLease(agentOf(agent), held, result, takesNext)) ?? null }
  },
  *release(agent, held) {
    yield* releaseLease(agentOf(agent), held)
  },
  *upload(agent, input) {
    yield* storeArtifact(agentOf(agent), input)
  },
  *secrets(agent, held) {
    return { secrets: yield* releaseSecrets(agentOf(agent), held) }
  },
  *role(agent, held) {
    return { role: (yield* releaseRole(agentOf(agent), held)) ?? null }
  },
  *refreshRole(agent, { role, replacesMs, ...held }) {
    yield* refreshRole(agentOf(agent), held, role, replacesMs)
  },
  *lockRole(agent, held) {
    return { isLocked: yield* lockRole(agentOf(agent), held) }
  },
  *unlockRole(agent, held) {
    yield* unlockRole(agentOf(agent), held)
  },
  *startSuite(agent, input) {
    const plan = Effect.gen(function* () {
      const { suite: given, projectId } = input
      const [suite, another] = yield* suiteRows(agent).all({ projectId, [Schema.is(Id)(given) ? "id" : "name"]: given })
      if (!suite) return yield* refuse("not_found", `There is no suite "${given}". Check its name and its project.`)
      if (another) return yield* refuse("conflict", `Several projects have a suite "${given}". Name the project.`)
      const { id, name, runTarget } = yield* readEnvironment(agent, suite.projectId, input.environment)
      if (runTarget !== "agent")
        return yield* refuse("forbidden", `The server runs "${name}". Name an environment whose runTarget is "agent".`)
      return yield* planSuite(agent, suite.id, id)
    })
    return yield* startSuiteRun(agent, input, plan)
  }
})
