import type { SqlError } from "@effect/sql/SqlError"
import { type Fragment, isFragment } from "@effect/sql/Statement"
import { type ApiError, defaultPageSize, type Page, type Paging, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { v7 as newId } from "uuid"
import { Sql } from "./Database.ts"
import { sqlStateOf, uniqueViolation } from "./refusalOf.ts"

export { newId }

/** A principal is one. */
export interface InWorkspace {
  readonly workspaceId: string
}

/** Columns by their names in camel case. `undefined` leaves a column out, and an object or list is stored as JSON. */
export type Values = Readonly<Record<string, unknown>>

/** All must hold. Values are compared for equality, and whatever is `undefined` or false is no condition. */
export type Where = ReadonlyArray<Values | Fragment | undefined | false>

/** By default, newest first. `by` is a text or number field that is never null; ids rise with time. */
export interface Order {
  readonly by?: string
  readonly isDescending?: boolean
}

const toColumns = (values: Values) =>
  Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) => {
      const isJson = typeof value === "object" && value !== null
      const isNative = !isJson || value instanceof Date || value instanceof Uint8Array
      return value === undefined ? [] : [[key, isNative ? value : JSON.stringify(value)]]
    })
  )

const Cursor = Schema.compose(
  Schema.StringFromBase64Url,
  Schema.parseJson(Schema.Tuple(Schema.Union(Schema.String, Schema.Number), Schema.UUID))
)

/** The condition that keeps a query written by hand inside a workspace. */
export const inWorkspace = (sql: Sql, { workspaceId }: InWorkspace, table: string): Fragment =>
  sql`${sql(table)}.workspace_id = ${workspaceId}`

/**
 * The rows of a table, as one workspace sees them: `projectRows(principal).get(id)`. Every statement here carries the
 * workspace's condition, so another's row is one that does not exist.
 *
 * It reads the columns that `row` names; `computed` gives the SQL of fields that are no columns. Several schemas may
 * view one table.
 */
export const table = <Fields extends Schema.Struct.Fields>(
  name: string,
  row: Schema.Struct<Fields>,
  { noun, computed = {} }: { readonly noun: string; readonly computed?: Readonly<Record<string, string>> }
) => {
  type Row = Schema.Struct.Type<Fields>
  const decode = Schema.decodeUnknownSync(Schema.Array(Schema.make<Row, unknown, never>(row.ast)))
  const missing = () => refuse("not_found", `There is no such ${noun} in this workspace.`)
  const taken = () => refuse("conflict", `Another ${noun} already has this name. Choose another.`)
  const one = <E, R>(rows: Effect.Effect<ReadonlyArray<Row>, E, R>): Effect.Effect<Row, E | ApiError, R> =>
    Effect.flatMap(rows, ([first]) => (first ? Effect.succeed(first) : Effect.fail(missing())))

  const columns = (sql: Sql) =>
    sql.csv(
      Object.keys(row.fields).map((key) =>
        computed[key] ? sql`(${sql.literal(computed[key])}) as ${sql(key)}` : sql`${sql(name)}.${sql(key)}`
      )
    )
  const query = (statement: (sql: Sql) => Effect.Effect<unknown, SqlError>) =>
    Effect.flatMap(Sql, statement).pipe(
      Effect.mapError((error) => (sqlStateOf(error) === uniqueViolation ? taken() : error)),
      Effect.map((rows) => decode(rows))
    )

  return (scope: InWorkspace) => {
    const matching = (sql: Sql, where: Where) =>
      sql.and([
        inWorkspace(sql, scope, name),
        ...where.flatMap((it) => {
          if (!it) return []
          if (isFragment(it)) return [sql`(${it})`]
          return Object.entries(toColumns(it)).map(([key, value]) =>
            value === null ? sql`${sql(key)} is null` : sql`${sql(key)} = ${value}`
          )
        })
      ])
    const select = (where: Where, rest: (sql: Sql) => Fragment) =>
      query((sql) => sql`select ${columns(sql)} from ${sql(name)} where ${matching(sql, where)} ${rest(sql)}`)
    const owned = (values: Values) => toColumns({ id: newId(), ...values, workspaceId: scope.workspaceId })
    const updateAll = (values: Values, ...where: Where) => {
      const changes = toColumns(values)
      if (Object.keys(changes).length === 0) return select(where, (sql) => sql``)
      return query(
        (sql) =>
          sql`update ${sql(name)} set ${sql.update(changes)} where ${matching(sql, where)} returning ${columns(sql)}`
      )
    }
    const removeAll = (...where: Where) =>
      query((sql) => sql`delete from ${sql(name)} where ${matching(sql, where)} returning ${columns(sql)}`)
    const byId = (id: string | Values) => (typeof id === "string" ? { id } : id)

    return {
      /** By id, or by other columns. It fails with `not_found`, as do `lock`, `update` and `remove`. */
      get: (id: string | Values) => one(select([byId(id)], (sql) => sql`limit 1`)),
      /** `get`, which also makes other writers of the row wait until the transaction ends. */
      lock: (id: string | Values) => one(select([byId(id)], (sql) => sql`limit 1 for no key update`)),
      find: (...where: Where) =>
        Effect.map(
          select(where, (sql) => sql`limit 1`),
          (rows): Row | undefined => rows[0]
        ),
      /** Oldest first. */
      all: (...where: Where) => select(where, (sql) => sql`order by id`),
      count: (...where: Where) =>
        Effect.flatMap(Sql, (sql) =>
          Effect.map(
            sql<{ count: number }>`select count(*) from ${sql(name)} where ${matching(sql, where)}`,
            (rows) => rows[0]?.count ?? 0
          )
        ),
      /** Each page starts from the last row of the one before, so it costs the same however deep it is. */
      page: ({ limit = defaultPageSize, cursor }: Paging, where: Where = [], order: Order = {}) =>
        Effect.gen(function* () {
          const sql = yield* Sql
          const { by = "id", isDescending = by === "id" } = order
          const [beyond, way] = [sql.literal(isDescending ? "<" : ">"), sql.literal(isDescending ? "desc" : "asc")]
          const last =
            cursor === undefined
              ? undefined
              : yield* Effect.mapError(Schema.decode(Cursor)(cursor), () =>
                  refuse("invalid_request", "cursor: must be the nextCursor of the page before.")
                )
          const after =
            last &&
            (by === "id" ? sql`id ${beyond} ${last[1]}` : sql`(${sql(by)}, id) ${beyond} (${last[0]}, ${last[1]})`)
          const sorting = by === "id" ? sql`id ${way}` : sql`${sql(by)} ${way}, id ${way}`
          const rows = yield* select([...where, after], () => sql`order by ${sorting} limit ${limit + 1}`)
          const end: Values | undefined = rows.length > limit ? Object(rows[limit - 1]) : undefined
          const nextCursor = end ? Schema.encodeUnknownSync(Cursor)([end[by], end.id]) : null
          return { items: rows.slice(0, limit), nextCursor } satisfies Page<Row>
        }),
      /** It makes the id, unless one is given. A unique index that is broken gives `conflict`. */
      insert: (values: Values) =>
        one(query((sql) => sql`insert into ${sql(name)} ${sql.insert(owned(values))} returning ${columns(sql)}`)),
      /** Inserts, or updates the row with the same `key`, whose columns make a unique index. */
      put: (key: Values, values: Values) =>
        one(
          query(
            (sql) => sql`
              insert into ${sql(name)} ${sql.insert(owned({ ...key, ...values }))}
              on conflict (${sql.csv(Object.keys(key).map((column) => sql`${sql(column)}`))})
              do update set ${sql.update(toColumns(values))} where ${matching(sql, [])} returning ${columns(sql)}`
          )
        ),
      update: (id: string | Values, values: Values) => one(updateAll(values, byId(id))),
      updateAll,
      remove: (id: string | Values) => one(removeAll(byId(id))),
      removeAll
    }
  }
}
