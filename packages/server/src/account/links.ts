import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { hashOf, newCredential } from "../access/credential.ts"
import { Sql } from "../database/Database.ts"
import { Listener } from "../http/Listener.ts"

/** A link to one of the server's pages, with the hash to store. */
export const newLink = (publicUrl: string, page: "setup" | "invitation" | "password-reset", days: number) => {
  const { value, hash } = newCredential("vera_link_")
  return {
    hash,
    url: `${publicUrl}/${page}#${value}`,
    expiresAt: new Date(Date.now() + days * 86_400_000).toISOString()
  }
}

export const linkInvalid = (advice: string) =>
  refuse("link_invalid", `The link was used, has expired or is wrong. ${advice}`)

export const needsSetup = Effect.flatMap(Sql, (sql) =>
  Effect.map(sql`select from users limit 1`, (rows) => rows.length === 0)
)

/** A new link that makes the first owner, unless there is one. Whoever holds it can take the server: never log it. */
export const setupLink = Effect.gen(function* () {
  if (!(yield* needsSetup)) return undefined
  const sql = yield* Sql
  const { url, ...row } = newLink((yield* Listener).publicUrl, "setup", 1)
  yield* sql`insert into one_time_links ${sql.insert(row)}`
  return url
})

export const passwordResetLink = Effect.fnUntraced(function* (publicUrl: string, userId: string) {
  const sql = yield* Sql
  const { url, ...row } = newLink(publicUrl, "password-reset", 1)
  yield* sql`delete from one_time_links where user_id = ${userId}`
  yield* sql`insert into one_time_links ${sql.insert({ ...row, userId })}`
  return { url, expiresAt: row.expiresAt }
})

export const findLink = Effect.fnUntraced(function* (link: string) {
  const sql = yield* Sql
  const [row] = yield* sql<{ userId: string | null }>`
    select user_id from one_time_links where hash = ${hashOf(link)} and expires_at > now() for update`
  return row
})
