import { contentOf, Leases } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { asRefusals } from "../access/implement.ts"
import type { Services } from "../Services.ts"
import { finishLease } from "./finishLease.ts"
import type { Executor } from "./heldBy.ts"
import { lockRole, refreshRole, releaseRole, releaseSecrets, unlockRole } from "./leaseVault.ts"
import { countQueued, releaseLease, renewLease, storeArtifact } from "./runLeases.ts"
import { takeLease } from "./takeLease.ts"

/** The queue of the server's own workers, straight from the database. `name` is shown in each run's deliveries. */
export const SqlLeases = (name: string): Layer.Layer<Leases, never, Services> =>
  Layer.effect(
    Leases,
    Effect.map(Effect.context<Services>(), (services) => {
      const worker: Executor = { id: "server", name, runTarget: "server" }
      const run = <A>(call: Parameters<typeof asRefusals<A, Services>>[0]) => Effect.provide(asRefusals(call), services)
      return Leases.of({
        take: (waitMs) => run(takeLease(worker, waitMs)),
        queued: run(countQueued(worker)),
        renew: (held, progress) => run(renewLease(worker, held, progress)),
        finish: (held, result, takesNext) => run(finishLease(worker, held, result, takesNext)),
        release: (held) => run(releaseLease(worker, held)),
        upload: (held, attempt, artifact) =>
          Effect.flatMap(contentOf(artifact), (content) =>
            run(storeArtifact(worker, { ...held, attempt, name: artifact.name, content }))
          ),
        secrets: (held) => run(releaseSecrets(worker, held)),
        role: (held) => run(releaseRole(worker, held)),
        refreshRole: (held, role, replacesMs) => run(refreshRole(worker, held, role, replacesMs)),
        lockRole: (held) => run(lockRole(worker, held)),
        unlockRole: (held) => run(Effect.asVoid(unlockRole(worker, held)))
      })
    })
  )
