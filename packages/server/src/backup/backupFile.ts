import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Sql } from "../database/Database.ts"

// A backup is gzipped JSON, a value a line: the header, batches of rows, then the end. Values are in Postgres's text
// form, so that a backup of either database restores into the other.

export const backupVersion = 1

export const Header = Schema.Struct({
  format: Schema.Literal("vera-backup"),
  version: Schema.Int,
  migrations: Schema.Array(Schema.String),
  vaultKeyFingerprint: Schema.String
})

export const Batch = Schema.Struct({
  table: Schema.String,
  columns: Schema.Array(Schema.String),
  rows: Schema.Array(Schema.Unknown)
})

export const End = Schema.Struct({ totalRows: Schema.Int })

export interface TableLayout {
  /** Names are quoted for SQL. */
  readonly name: string
  readonly columns: ReadonlyArray<{ readonly name: string; readonly type: string; readonly sequence: string | null }>
}

/** Read from the catalogue, so that no table that is added later can be forgotten. */
export const tableLayouts = Effect.flatMap(
  Sql,
  (sql) => sql<TableLayout>`
    select quote_ident(relname) as name, json_agg(json_build_object(
      'name', quote_ident(attname), 'type', format_type(atttypid, atttypmod),
      'sequence', pg_get_serial_sequence(pg_class.oid::regclass::text, attname)) order by attnum) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relnamespace = current_schema()::regnamespace and relkind in ('r', 'p') and not relispartition
      and relname <> 'migrations' and attnum > 0 and not attisdropped and attgenerated = ''
    group by relname order by relname`
)
