import type { ArtifactStore } from "./artifacts/ArtifactStore.ts"
import type { Database, Sql } from "./database/Database.ts"
import type { Listener } from "./http/Listener.ts"
import type { Metrics } from "./operation/Metrics.ts"
import type { Entitlements } from "./plans/Entitlements.ts"
import type { Tickets } from "./queue/Tickets.ts"
import type { Settings } from "./settings/Settings.ts"
import type { UsageCounters } from "./usage/UsageCounters.ts"
import type { Cipher } from "./vault/Cipher.ts"

/** What a use case may ask for. `VeraServer` provides it all. */
export type Services =
  Settings | Sql | Database | Cipher | ArtifactStore | Entitlements | Listener | Metrics | UsageCounters | Tickets
