import { createReadStream } from "node:fs"
import { pipeline } from "node:stream"
import { createGunzip } from "node:zlib"
import { usageError } from "@vera/core"
import { reasonOf } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { atomically, Sql } from "../database/Database.ts"
import { migrate, refuseNewer, tooNew } from "../database/migrate.ts"
import { keyMatching } from "../vault/loadCipher.ts"
import { Batch, backupVersion, End, Header, type TableLayout, tableLayouts } from "./backupFile.ts"

async function* valuesIn(file: string): AsyncGenerator<unknown> {
  let start = ""
  // Node's own line reader also breaks at U+2028, which JSON leaves as it is.
  for await (const chunk of pipeline(createReadStream(file), createGunzip(), () => {}).setEncoding("utf8")) {
    const lines = `${chunk}`.split("\n")
    const rest = lines.pop()
    for (const line of lines) {
      yield JSON.parse(start + line)
      start = ""
    }
    start += rest
  }
}

const insert = (sql: Sql, { name, columns }: TableLayout, rows: ReadonlyArray<unknown>) =>
  sql.unsafe(
    `insert into ${name} (${columns.map((it) => it.name)}) overriding system value
     select ${columns.map(({ type }, index) => `(it->>${index})::${type}`)} from jsonb_array_elements($1::jsonb) as it`,
    [JSON.stringify(rows)]
  )

/** Fills an empty database, all or nothing. It needs the vault key that the backup was made with. */
export const restoreBackup = (file: string) =>
  atomically(function* () {
    const sql = yield* Sql
    const damaged = (why: string) =>
      usageError(`${file} is damaged, or is not a Vera backup (${why}). Nothing was restored.`)
    const values = yield* Effect.acquireRelease(Effect.succeed(valuesIn(file)), (it) =>
      Effect.promise(() => it.return(undefined))
    )
    const next = Effect.tryPromise({
      try: async () => (await values.next()).value,
      catch: (cause) => damaged(reasonOf(cause))
    })

    const header = yield* next
    if (Schema.is(Header.pick("format", "version"))(header) && header.version > backupVersion)
      return yield* tooNew(file, `format ${header.version}`)
    if (!Schema.is(Header)(header)) return yield* damaged("it has no header")
    yield* refuseNewer(file, header.migrations)
    yield* keyMatching(file, header.vaultKeyFingerprint)
    yield* migrate(header.migrations)
    const inUse = yield* sql`
      select from workspaces union all select from users
      union all select from migrations where name <> all(${header.migrations}::text[]) limit 1`
    if (inUse.length > 0)
      return yield* usageError("The database is not empty, and was left as it is. Restore into a new one.")

    // Without the foreign keys, tables can come in any order. Adding them back checks every row.
    const foreignKeys = yield* sql<{ drop: string; add: string }>`
      select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
        format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
      from pg_constraint where contype = 'f' and conparentid = 0 and connamespace = current_schema()::regnamespace`
    const layouts = yield* tableLayouts
    for (const { drop } of foreignKeys) yield* sql.unsafe(drop)
    for (const { name } of layouts) yield* sql.unsafe(`truncate ${name}; alter table ${name} disable trigger user`)

    let totalRows = 0
    let line = yield* next
    for (; Schema.is(Batch)(line); line = yield* next) {
      const { table, columns, rows } = line
      const layout = layouts.find((it) => it.name === table && `${it.columns.map(({ name }) => name)}` === `${columns}`)
      if (!layout) return yield* damaged(`its table ${table} is not this version's`)
      yield* insert(sql, layout, rows)
      totalRows += rows.length
    }
    // Reading past the end is what makes gzip check its sum.
    if (!Schema.is(End)(line) || line.totalRows !== totalRows || (yield* next) !== undefined)
      return yield* damaged("rows are missing")

    for (const { add } of foreignKeys) yield* sql.unsafe(add)
    for (const { name, columns } of layouts) {
      yield* sql.unsafe(`alter table ${name} enable trigger user; analyze ${name}`)
      for (const column of columns.filter(({ sequence }) => sequence))
        yield* sql.unsafe(`select setval($1, max(${column.name})) from ${name}`, [column.sequence])
    }
    yield* migrate()
    return { file, totalRows }
  }).pipe(Effect.scoped)
