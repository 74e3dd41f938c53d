import { randomUUID } from "node:crypto"
import { createWriteStream } from "node:fs"
import { rename, rm } from "node:fs/promises"
import { pipeline } from "node:stream/promises"
import { createGzip } from "node:zlib"
import { checkReplaceable } from "@vera/catalog"
import * as Effect from "effect/Effect"
import { atomically, Sql, storeUnavailable } from "../database/Database.ts"
import { backupVersion, tableLayouts } from "./backupFile.ts"

/** Writes all of the database as it is at one moment. The file appears only when it is whole. */
export const writeBackup = (file: string) =>
  atomically(function* () {
    yield* checkReplaceable(file, "backup")
    const sql = yield* Sql
    yield* sql`set transaction isolation level repeatable read, read only`
    const attempt = (action: () => Promise<unknown>) =>
      Effect.tryPromise({
        try: action,
        catch: storeUnavailable(`Cannot write ${file}`, "Check the folder and the free space.")
      })
    const draft = `${file}.${randomUUID()}.part`
    const gzip = createGzip({ level: 3 })
    const saved = pipeline(gzip, createWriteStream(draft, { mode: 0o600, flush: true }))
    const failed = new Promise((_, reject) => saved.catch(reject))
    failed.catch(() => {})
    yield* Effect.addFinalizer(() =>
      Effect.promise(async () => {
        gzip.destroy()
        await saved.catch(() => {})
        await rm(draft, { force: true }).catch(() => {})
      })
    )
    const write = (line: object) =>
      attempt(() => Promise.race([new Promise((done) => gzip.write(`${JSON.stringify(line)}\n`, done)), failed]))

    const migrations = (yield* sql<{ name: string }>`select name from migrations`).map(({ name }) => name)
    const [key] = yield* sql<{ value: string }>`select value from server_facts where name = 'vault_key'`
    yield* write({ format: "vera-backup", version: backupVersion, migrations, vaultKeyFingerprint: key?.value })
    let totalRows = 0
    for (const { name: table, columns: layout } of yield* tableLayouts) {
      const columns = layout.map(({ name }) => name)
      // A file is megabytes, where a row of any other table is seldom more than kilobytes.
      const count = layout.some(({ type }) => type === "bytea") ? 1 : 200
      yield* sql.unsafe(
        `declare backup no scroll cursor for select ${columns.map((it) => `${it}::text`)} from ${table}`
      )
      for (;;) {
        const rows = yield* sql.unsafe(`fetch ${count} from backup`).values
        if (rows.length === 0) break
        totalRows += rows.length
        yield* write({ table, columns, rows })
      }
      yield* sql`close backup`
    }
    yield* write({ totalRows })
    gzip.end()
    yield* attempt(() => saved.then(() => rename(draft, file)))
    return { file, totalRows }
  }).pipe(Effect.scoped)
