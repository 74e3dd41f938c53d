import type { Role } from "../shared/constants"
import type { Language, User } from "../shared/types"
import { db, select } from "./db"
import { HttpError } from "./errors"
import { hashPassword, verifyPassword } from "./passwords"

export function getUser(id: number): User {
  const [user] = select<User>("select id, name, email, role, language from users where id = ?", id)
  if (!user) throw new HttpError(404, "notFound")
  return user
}

export async function createUser(name: string, email: string, password: string, role: Role): Promise<User> {
  const values = [name, email, await hashPassword(password), role]
  const result = db.run("insert or ignore into users (name, email, passwordHash, role) values (?, ?, ?, ?)", values)
  if (result.changes === 0) throw new HttpError(409, "emailTaken")
  return getUser(Number(result.lastInsertRowid))
}

export async function authenticate(email: string, password: string): Promise<User> {
  const [row] = select<{ id: number; passwordHash: string }>(
    "select id, passwordHash from users where email = ?",
    email
  )
  if (!row || !(await verifyPassword(password, row.passwordHash))) throw new HttpError(401, "badLogin")
  return getUser(row.id)
}

export function updateProfile(id: number, name: string, language: Language): User {
  db.run("update users set name = ?, language = ? where id = ?", [name, language, id])
  return getUser(id)
}
