import { randomBytes } from "node:crypto"
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { atomically, Sql } from "../database/Database.ts"
import { cannotUse } from "../database/lockFolder.ts"
import { misconfigured, Settings } from "../settings/Settings.ts"
import { makeCipher } from "./Cipher.ts"

const keyFileIn = (dataDir: string) => join(dataDir, "vault.key")

/** The cipher of the key that the settings or the data directory give, if they give one. */
const givenCipher = Effect.gen(function* () {
  const { vaultKey, dataDir } = yield* Settings
  const file = keyFileIn(dataDir)
  const read = () => (existsSync(file) ? readFileSync(file, "utf8").trim() : undefined)
  const key = vaultKey ?? (yield* Effect.try({ try: read, catch: cannotUse(dataDir) }))
  if (key === undefined) return undefined
  if (key.length >= 32) return makeCipher(key)
  return yield* misconfigured(
    `${vaultKey ? "VERA_VAULT_KEY" : file} must hold at least 32 random characters. "openssl rand -hex 32" makes a key.`
  )
})

/** The cipher that `what` was sealed with. With any other key its secrets would be lost, so nothing may start. */
export const cipherMatching = Effect.fnUntraced(function* (what: string, fingerprint: string) {
  const cipher = yield* givenCipher
  if (cipher?.fingerprint === fingerprint) return cipher
  return yield* misconfigured(
    `${what} was encrypted with ${cipher ? "another vault key than this one" : "a vault key that is not here"}. Set VERA_VAULT_KEY to that key, or copy its vault.key to ${keyFileIn((yield* Settings).dataDir)}.`
  )
})

/** A new database takes the given key, or a new one that is written to the data directory. */
export const loadCipher = atomically(function* () {
  const sql = yield* Sql
  yield* sql`select pg_advisory_xact_lock(hashtext('vera vault key'))`
  const [known] = yield* sql<{ value: string }>`select value from server_facts where name = 'vault_key'`
  if (known) return yield* cipherMatching("The database", known.value)
  const { dataDir } = yield* Settings
  const create = () => {
    const key = randomBytes(32).toString("hex")
    mkdirSync(dataDir, { recursive: true, mode: 0o700 })
    writeFileSync(keyFileIn(dataDir), `${key}\n`, { mode: 0o600, flag: "wx", flush: true })
    return makeCipher(key)
  }
  const cipher = (yield* givenCipher) ?? (yield* Effect.try({ try: create, catch: cannotUse(dataDir) }))
  yield* sql`insert into server_facts values ('vault_key', ${cipher.fingerprint})`
  return cipher
}).pipe(Effect.catchTag("SqlError", Effect.die))
