import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Connection } from "../api/callRoute.ts"
import { makeApiClient } from "../api/client.ts"
import { contentOf } from "./contentOf.ts"
import { type Held, Leases } from "./Leases.ts"
import { plainFetch } from "./plainFetch.ts"

const held = ({ runId, token }: Held) => ({ runId, token })

/** The queue of an agent token's workspace, over the API. */
export const HttpLeases = (connection: Connection): Layer.Layer<Leases> =>
  Layer.sync(Leases, () => {
    const { leases } = makeApiClient({ ...connection, fetch: connection.fetch ?? plainFetch })
    const { upload } = makeApiClient(connection).leases
    return Leases.of({
      take: (waitMs) => Effect.map(leases.take({ waitMs }), ({ lease }) => lease ?? undefined),
      queued: Effect.map(leases.queued(), ({ runs }) => runs),
      renew: (lease, progress) => leases.renew({ ...held(lease), progress }),
      finish: (lease, result, takesNext) =>
        Effect.map(leases.finish({ ...held(lease), result, takesNext }), (next) => next.lease ?? undefined),
      release: (lease) => leases.release(held(lease)),
      upload: (lease, attempt, artifact) =>
        Effect.flatMap(contentOf(artifact), (content) =>
          upload({ ...held(lease), attempt, name: artifact.name, content })
        ),
      secrets: (lease) => Effect.map(leases.secrets(held(lease)), ({ secrets }) => secrets),
      role: (lease) => Effect.map(leases.role(held(lease)), ({ role }) => role ?? undefined),
      refreshRole: (lease, role, replacesMs) => leases.refreshRole({ ...held(lease), role, replacesMs }),
      lockRole: (lease) => Effect.map(leases.lockRole(held(lease)), ({ isLocked }) => isLocked),
      unlockRole: (lease) => leases.unlockRole(held(lease))
    })
  })
