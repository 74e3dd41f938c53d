import { usageError } from "@vera/core"
import { systemPrincipal } from "../access/Principal.ts"
import { placeOfModelKey } from "../ai/modelKeys.ts"
import { writeAudit } from "../audit/writeAudit.ts"
import { atomically, Database, Sql } from "../database/Database.ts"
import { placeOfChannel } from "../notification/channelRows.ts"
import { Settings } from "../settings/Settings.ts"
import { makeCipher } from "./Cipher.ts"
import { checkedKey, keyFileIn, newKey, readKeyFile, writeKeyFile } from "./keyFiles.ts"
import { lockKey } from "./loadCipher.ts"
import { placeInVault } from "./vaultRows.ts"

type Row = Record<"id" | "sealed" | "name" | "environmentId", string> & Parameters<typeof placeOfModelKey>[0]

/** Every table that has a `sealed` column, with the place that a row's value is bound to. */
export const sealedTables: Readonly<Record<string, (row: Row) => string>> = {
  secrets: (row) => placeInVault("secret", row.environmentId, row.name),
  roles: (row) => placeInVault("role", row.environmentId, row.name),
  model_keys: placeOfModelKey,
  notification_channels: (row) => placeOfChannel(row.id)
}

/**
 * Seals every value again under another key, all or none. Where the key is a file, both keys are on the disk before the
 * commit, so the database opens wherever this is cut short.
 */
export const rotateKey = (given: string | undefined) =>
  atomically(function* () {
    const [sql, { vaultKey, dataDir }] = [yield* Sql, yield* Settings]
    const oldKey = yield* lockKey
    if (!oldKey) return yield* usageError("The database has no vault key yet, so there is nothing to rotate.")
    if (!(yield* (yield* Database).isAlone))
      return yield* usageError(
        "A vera-server is using this database, and would go on with the old key. Stop them all first."
      )
    if (vaultKey !== undefined && given === undefined)
      return yield* usageError(
        'The key comes from VERA_VAULT_KEY, so give the next in VERA_NEW_VAULT_KEY. "openssl rand -hex 32" makes one.'
      )
    const key = yield* checkedKey("VERA_NEW_VAULT_KEY", given ?? newKey())
    if (key === oldKey) return yield* usageError("VERA_NEW_VAULT_KEY is the key that the database has now.")

    const [from, to] = [makeCipher(oldKey), makeCipher(key)]
    let resealed = 0
    for (const [table, placeOf] of Object.entries(sealedTables))
      for (const row of yield* sql<Row>`select * from ${sql(table)}`) {
        const sealed = to.seal(placeOf(row), from.open(placeOf(row), row.sealed))
        yield* sql`update ${sql(table)} set sealed = ${sealed} where id = ${row.id}`
        resealed++
      }
    yield* sql`update server_facts set value = ${to.fingerprint} where name = 'vault_key'`
    yield* writeAudit({ ...systemPrincipal("", "vera-server rotate-key"), workspaceId: null }, "server.rotateKey", {
      resealed
    })
    if (vaultKey !== undefined)
      return { resealed, next: "Set VERA_VAULT_KEY to the new key. Earlier backups need the old one." }

    const [keyFile, oldKeyFile] = [keyFileIn(dataDir), keyFileIn(dataDir, from.fingerprint)]
    yield* writeKeyFile(oldKeyFile, oldKey)
    // After the restore of an earlier backup, the file holds not the database's key but that of later backups.
    const replaced = yield* readKeyFile(keyFile)
    if (replaced && replaced !== oldKey)
      yield* writeKeyFile(keyFileIn(dataDir, makeCipher(replaced).fingerprint), replaced)
    yield* writeKeyFile(keyFile, key)
    return {
      resealed,
      keyFile,
      oldKeyFile,
      next: "Copy the new key to a safe place. Earlier backups need the old one."
    }
  })
