import { type Account, refuse, type User } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { newCredential } from "../access/credential.ts"
import type { Visitor } from "../access/Principal.ts"
import { Sql } from "../database/Database.ts"
import { newId } from "../database/table.ts"

export const sessionDays = 30

export const normalEmail = (email: string) => email.normalize("NFKC").toLowerCase()

export const userColumns = "id, email, name, is_platform_admin, is_disabled, created_at"

export const findUser = Effect.fnUntraced(function* (by: "id" | "email", value: string) {
  const sql = yield* Sql
  return (yield* sql<User>`select ${sql.literal(userColumns)} from users where ${sql(by)} = ${value}`)[0]
})

export const readUser = (by: "id" | "email", value: string) =>
  Effect.flatMap(findUser(by, value), (user) =>
    user ? Effect.succeed(user) : refuse("not_found", "There is no such user.")
  )

export const addUser = Effect.fnUntraced(function* (user: {
  email: string
  name: string
  passwordHash: string
  isPlatformAdmin: boolean
}) {
  const sql = yield* Sql
  const row = { ...user, id: newId(), email: normalEmail(user.email) }
  yield* sql`insert into users ${sql.insert(row)}`
  return row
})

/** Also ends every session but `keptSession`, and voids links that would set another password. */
export const setPassword = Effect.fnUntraced(function* (userId: string, passwordHash: string, keptSession = "") {
  const sql = yield* Sql
  yield* sql`update users set password_hash = ${passwordHash} where id = ${userId}`
  yield* sql`delete from sessions where user_id = ${userId} and hash <> ${keptSession}`
  yield* sql`delete from one_time_links where user_id = ${userId}`
})

export const readAccount = Effect.fnUntraced(function* (userId: string) {
  const sql = yield* Sql
  const workspaces = yield* sql<Account["workspaces"][number]>`
    select w.id, w.name, m.role from members m join workspaces w on w.id = m.workspace_id
    where m.user_id = ${userId} order by w.id`
  return { user: yield* readUser("id", userId), workspaces }
})

/** A new session, in place of any that the browser had. */
export const startSession = Effect.fnUntraced(function* (visitor: Visitor, userId: string) {
  const sql = yield* Sql
  const { value, hash } = newCredential("vera_session_")
  if (visitor.user) yield* sql`delete from sessions where hash = ${visitor.user.sessionHash}`
  yield* sql`insert into sessions values (${hash}, ${userId}, now() + make_interval(days => ${sessionDays}))`
  visitor.setSession(value)
  return yield* readAccount(userId)
})
