import { randomBytes, scrypt, timingSafeEqual } from "node:crypto"
import * as Effect from "effect/Effect"

const cost = { N: 2 ** 15, r: 8, p: 3 }

// Hashes share Node's four threads with all file access, and must leave some.
const turns = Effect.unsafeMakeSemaphore(2)

const derive = (password: string, salt: string, options: typeof cost) =>
  Effect.async<Buffer>((resume) =>
    scrypt(password.normalize("NFKC"), salt, 32, { ...options, maxmem: 2 ** 28 }, (error, key) =>
      resume(error ? Effect.die(error) : Effect.succeed(key))
    )
  ).pipe(Effect.uninterruptible, turns.withPermits(1))

export const hashPassword = (password: string) => {
  const salt = randomBytes(16).toString("hex")
  return Effect.map(derive(password, salt, cost), (key) =>
    ["scrypt", ...Object.values(cost), salt, key.toString("hex")].join("$")
  )
}

/** It takes as long without a hash as with one, so that its time does not tell who has an account. */
export const isPassword = (password: string, hash: string | undefined): Effect.Effect<boolean> => {
  const [, N, r, p, salt, key] = hash?.split("$") ?? []
  if (!salt || !key) return Effect.as(hashPassword(password), false)
  return Effect.map(derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) }), (derived) =>
    timingSafeEqual(derived, Buffer.from(key, "hex"))
  )
}
