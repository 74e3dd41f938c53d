import { randomUUID } from "node:crypto"
import { parse } from "cookie"
import type { Request, Response } from "express"
import type { User } from "../shared/types"
import { db, select } from "./db"
import { HttpError } from "./errors"
import { getUser } from "./users"

const COOKIE = "session"

function tokenOf(request: Request): string {
  return parse(request.headers.cookie ?? "")[COOKIE] ?? ""
}

export function startSession(response: Response, user: User) {
  const token = randomUUID()
  db.run("insert into sessions values (?, ?)", [token, user.id])
  response.cookie(COOKIE, token, { httpOnly: true, sameSite: "lax" })
}

export function endSession(request: Request, response: Response) {
  db.run("delete from sessions where token = ?", tokenOf(request))
  response.clearCookie(COOKIE)
}

export function currentUser(request: Request): User | null {
  const [session] = select<{ userId: number }>("select userId from sessions where token = ?", tokenOf(request))
  return session ? getUser(session.userId) : null
}

export function requireUser(request: Request): User {
  const user = currentUser(request)
  if (!user) throw new HttpError(401, "signIn")
  return user
}
