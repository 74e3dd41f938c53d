import type { Settings } from "../settings/Settings.ts"
import { EmbeddedDatabase } from "./EmbeddedDatabase.ts"
import { PostgresDatabase } from "./PostgresDatabase.ts"

export const databaseOf = ({ databaseUrl, databaseConnections, dataDir }: Settings["Type"]) =>
  databaseUrl ? PostgresDatabase(databaseUrl, databaseConnections) : EmbeddedDatabase(dataDir)
