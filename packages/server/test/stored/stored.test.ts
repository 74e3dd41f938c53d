// Each fixture is the database of one release. scripts/storedFixtures.mjs makes them, and none is edited.
import { randomUUID } from "node:crypto"
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { gunzipSync, gzipSync } from "node:zlib"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { restoreBackup } from "../../src/backup/restoreBackup.ts"
import { databaseOf } from "../../src/database/databaseOf.ts"
import { Sql } from "../../src/index.ts"
import { Settings } from "../../src/settings/Settings.ts"
import { Cipher, makeCipher } from "../../src/vault/Cipher.ts"
import { loadCipher } from "../../src/vault/loadCipher.ts"
import { rotateKey, sealedTables } from "../../src/vault/rotateKey.ts"
import { databases, newDatabaseUrl, useServer, vaultKey } from "../testServer.ts"
import { callRoute, migrationDigests, readHidden } from "./readBack.ts"

const folder = join(import.meta.dirname, "releases")
const releases = readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? name.slice(0, -5) : []))

const server = useServer("embedded")

/** On a database of its own, which none of the server's chores can reach. */
const onNewDatabase = async (effect) => {
  const own = databases.includes("postgres") ? { databaseUrl: await newDatabaseUrl() } : {}
  const settings = { ...(await server.run(Settings)), ...own, dataDir: join(server.settings.dataDir, randomUUID()) }
  return server.run(Effect.provide(effect, databaseOf(settings)))
}

describe.each(releases)("the database of %s", (release) => {
  const backup = join(folder, `${release}.backup.gz`)
  const { migrations, embeddedMajor, reads, ids, hidden } = JSON.parse(readFileSync(join(folder, `${release}.json`)))

  it("was made by migrations that are still the first, with the same text", () => {
    expect(migrationDigests.slice(0, migrations.length), "Add a migration, and edit none").toEqual(migrations)
  })

  it("has files that the embedded Postgres can open", async () => {
    const [{ major }] = await server.query("select current_setting('server_version_num')::int / 10000 as major")
    expect(major).toBe(embeddedMajor)
  })

  it("comes through every later migration whole", async () => {
    const lines = `${gunzipSync(readFileSync(backup))}`.trim().split("\n")
    const batches = lines.map((it) => JSON.parse(it)).filter((it) => it.table)
    await Effect.gen(function* () {
      const sql = yield* Sql
      yield* restoreBackup(backup)
      for (const { table, columns, rows } of batches) {
        const select = sql.unsafe(`select ${columns.map((it) => `${it}::text`)} from ${table}`).values
        const stored = yield* sql.withTransaction(Effect.zipRight(sql`set local timezone = 'UTC'`, select))
        expect(stored, table).toEqual(expect.arrayContaining(rows))
      }
      expect(yield* readHidden(ids)).toMatchObject(hidden)
      const failed = yield* Effect.filter(reads, (read) => Effect.isFailure(Effect.sandbox(callRoute(read))))
      expect(failed).toEqual([])
    }).pipe(onNewDatabase)
  })
})

it("rotates the vault key over every sealed value, and still restores a backup from before", async () => {
  const backup = join(folder, `${releases[0]}.backup.gz`)
  const { ids, hidden } = JSON.parse(readFileSync(join(folder, `${releases[0]}.json`)))
  const dataDir = join(server.settings.dataDir, "rotated")
  mkdirSync(dataDir)
  writeFileSync(join(dataDir, "vault.key"), `\ufeff${vaultKey}\r\n`)
  const settings = { ...(await server.run(Settings)), dataDir, vaultKey: undefined }
  await Effect.gen(function* () {
    const sql = yield* Sql
    yield* restoreBackup(backup)
    const tables = yield* sql`select table_name from information_schema.columns where column_name = 'sealed'`
    expect(tables.map((it) => it.tableName).sort()).toEqual(Object.keys(sealedTables).sort())
    const { keyFile, oldKeyFile } = yield* rotateKey(undefined)
    expect(readFileSync(oldKeyFile, "utf8").trim()).toBe(vaultKey)
    const cipher = makeCipher(readFileSync(keyFile, "utf8").trim())
    expect((yield* loadCipher).fingerprint).toBe(cipher.fingerprint)
    expect(yield* Effect.provideService(readHidden(ids), Cipher, cipher)).toMatchObject(hidden)
    expect((yield* Effect.flip(restoreBackup(backup))).message).toContain("not empty")
  }).pipe(Effect.provideService(Settings, settings), onNewDatabase)
})

it.each([
  { format: "vera-backup", version: 99 },
  { format: "vera-backup", version: 1, migrations: ["from the future"], vaultKeyFingerprint: "" }
])("refuses a newer backup, and says to upgrade: %j", async (header) => {
  const file = join(server.settings.dataDir, "newer.gz")
  writeFileSync(file, gzipSync(`${JSON.stringify(header)}\n`))
  const error = await server.run(Effect.flip(restoreBackup(file)))
  expect(error).toMatchObject({ code: "store_too_new", message: expect.stringMatching(/newer Vera.* Upgrade /) })
})
