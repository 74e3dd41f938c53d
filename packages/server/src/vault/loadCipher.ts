import * as Effect from "effect/Effect"
import { atomically, Sql } from "../database/Database.ts"
import { misconfigured, Settings } from "../settings/Settings.ts"
import { makeCipher } from "./Cipher.ts"
import { checkedKey, keyFileIn, newKey, readKeyFile, writeKeyFile } from "./keyFiles.ts"

/** The key that the settings or the data directory give, if they give one. */
const givenKey = Effect.flatMap(Settings, ({ vaultKey, dataDir }) =>
  vaultKey === undefined ? readKeyFile(keyFileIn(dataDir)) : checkedKey("VERA_VAULT_KEY", vaultKey)
)

/** The key that `what` was sealed with. With any other its secrets would be lost, so nothing may start. */
export const keyMatching = Effect.fnUntraced(function* (what: string, fingerprint: string) {
  const { vaultKey, dataDir } = yield* Settings
  const given = yield* givenKey
  const retired = vaultKey === undefined ? yield* readKeyFile(keyFileIn(dataDir, fingerprint)) : undefined
  return (
    [given, retired].find((key) => key && makeCipher(key).fingerprint === fingerprint) ??
    (yield* misconfigured(
      `${what} was encrypted with ${given ? "another vault key than this one" : "a vault key that is not here"}. Set VERA_VAULT_KEY to that key, or copy its vault.key to ${keyFileIn(dataDir)}.`
    ))
  )
})

/** The database's key, which no other process can change until the transaction ends. A new database has none. */
export const lockKey = Effect.gen(function* () {
  const sql = yield* Sql
  yield* sql`select pg_advisory_xact_lock(hashtext('vera vault key'))`
  const [known] = yield* sql<{ value: string }>`select value from server_facts where name = 'vault_key'`
  return known && (yield* keyMatching("The database", known.value))
})

/** A new database takes the given key, or a new one that is written to the data directory. */
export const loadCipher = atomically(function* () {
  const known = yield* lockKey
  if (known) return makeCipher(known)
  const cipher = makeCipher((yield* givenKey) ?? (yield* writeKeyFile(keyFileIn((yield* Settings).dataDir), newKey())))
  yield* (yield* Sql)`insert into server_facts values ('vault_key', ${cipher.fingerprint})`
  return cipher
}).pipe(Effect.catchTag("SqlError", Effect.die))
