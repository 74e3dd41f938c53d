import { join } from "node:path"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { ModelChores } from "./ai/ModelChores.ts"
import type { ArtifactStore } from "./artifacts/ArtifactStore.ts"
import { DiskArtifactStore } from "./artifacts/DiskArtifactStore.ts"
import { S3ArtifactStore } from "./artifacts/S3ArtifactStore.ts"
import type { Database, Sql } from "./database/Database.ts"
import { databaseOf } from "./database/databaseOf.ts"
import { Prepared } from "./database/Prepared.ts"
import { HttpRoutes } from "./http/HttpRoutes.ts"
import { NodeListener } from "./http/Listener.ts"
import { Notifier } from "./notification/Notifier.ts"
import { Housekeeping } from "./operation/Housekeeping.ts"
import { JsonLogs } from "./operation/JsonLogs.ts"
import { ProcessMetrics } from "./operation/Metrics.ts"
import { PlansFromFile } from "./plans/ConfiguredPlans.ts"
import { AllowEverything, type Entitlements } from "./plans/Entitlements.ts"
import { PgBossTickets } from "./queue/PgBossTickets.ts"
import { QueueUpkeep } from "./queue/QueueUpkeep.ts"
import { RadarUpkeep } from "./radar/RadarUpkeep.ts"
import type { Services } from "./Services.ts"
import { decodeSettings, Settings, type SettingsInput } from "./settings/Settings.ts"
import { SqlUsageCounters } from "./usage/UsageCounters.ts"
import { Workers } from "./worker/Workers.ts"

export interface ServerOptions extends SettingsInput {
  /** Each replaces the adapter that the settings would choose. */
  readonly adapters?: {
    readonly database?: Layer.Layer<Sql | Database, VeraError>
    readonly artifacts?: Layer.Layer<ArtifactStore, VeraError>
    readonly entitlements?: Layer.Layer<Entitlements, VeraError>
  }
  /** Receives each line of the log. By default, stderr does. */
  readonly onLog?: (line: string) => void
}

const artifactsOf = ({ s3Url, s3Endpoint, dataDir }: Settings["Type"]) =>
  s3Url ? S3ArtifactStore(s3Url, { endpoint: s3Endpoint }) : DiskArtifactStore(join(dataDir, "artifacts"))

/** A running server. It stops in the reverse of the order below: requests drain first, and the database closes last. */
export const VeraServer = ({
  adapters = {},
  onLog = (line) => process.stderr.write(`${line}\n`),
  ...input
}: ServerOptions = {}): Layer.Layer<Services, VeraError> =>
  Layer.unwrapEffect(
    Effect.map(decodeSettings(input), (settings) =>
      Layer.mergeAll(HttpRoutes, Workers, QueueUpkeep, RadarUpkeep, Notifier, ModelChores, Housekeeping).pipe(
        Layer.provideMerge(Layer.mergeAll(NodeListener, ProcessMetrics, SqlUsageCounters, PgBossTickets)),
        Layer.provideMerge(Prepared),
        Layer.provideMerge(adapters.database ?? databaseOf(settings)),
        Layer.provideMerge(adapters.artifacts ?? artifactsOf(settings)),
        Layer.provideMerge(
          adapters.entitlements ?? (settings.plansFile ? PlansFromFile(settings.plansFile) : AllowEverything)
        ),
        Layer.provideMerge(Layer.succeed(Settings, settings)),
        Layer.provideMerge(JsonLogs(settings.logLevel, onLog)),
        Layer.provideMerge(Layer.setTracerEnabled(false))
      )
    )
  )
