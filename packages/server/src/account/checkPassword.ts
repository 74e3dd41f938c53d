import { ApiError, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import ipaddr from "ipaddr.js"
import { countHit } from "../access/countHit.ts"
import { hashOf } from "../access/credential.ts"
import { Sql } from "../database/Database.ts"
import { isPassword } from "./password.ts"

const windowSeconds = 15 * 60

/** One IPv6 subscriber holds a whole /64. */
const networkOf = (address: string) => {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : address
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : `${parsed}`
}

/**
 * The user with this address and password. An attempt is counted before it is judged, so that many at once gain nothing,
 * and is given back if it was right. One stranger's failures cannot lock a user out.
 */
export const checkPassword = Effect.fnUntraced(function* (address: string, email: string, password: string) {
  const sql = yield* Sql
  const network = networkOf(address)
  const limits = [
    { key: hashOf(`from ${network}`), most: 100 },
    { key: hashOf(`from ${network} as ${email}`), most: 10 },
    { key: hashOf(`as ${email}`), most: 50 }
  ]
  for (const { key, most } of limits) {
    const { hits, secondsLeft } = yield* countHit(key, windowSeconds)
    if (hits <= most) continue
    const message = `Too many failed attempts to sign in. Try again in ${Math.ceil(secondsLeft / 60)} minutes.`
    return yield* new ApiError({ code: "rate_limited", message, retryAfterSeconds: secondsLeft })
  }
  const [user] = yield* sql<{ id: string; email: string; passwordHash: string }>`
    select id, email, password_hash from users where email = ${email} and not is_disabled`
  if (!(yield* isPassword(password, user?.passwordHash)) || !user)
    return yield* refuse("sign_in_failed", "The address or the password is wrong, or the account is disabled.")
  for (const { key } of limits) yield* sql`update rate_limits set hits = hits - 1 where key = ${key}`
  return user
})
