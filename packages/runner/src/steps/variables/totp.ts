import { VeraError } from "@vera/core"
import { Secret, TOTP, URI } from "otpauth"

/** A code with less time left could expire between being typed and being checked. */
const minLifeMs = 3_000

const parse = (seed: string) => {
  if (/^otpauth:/i.test(seed)) return URI.parse(seed)
  const base32 = seed.replace(/[\s-]/g, "")
  return base32 ? new TOTP({ secret: Secret.fromBase32(base32) }) : undefined
}

export interface OneTimeCodes {
  /** How long to wait for a code that will last. */
  readonly delayMs: () => number
  readonly code: () => string
}

export const oneTimeCodes = (name: string, seed: string): OneTimeCodes => {
  try {
    const totp = parse(seed.trim())
    if (totp instanceof TOTP) {
      const marginMs = Math.min(minLifeMs, totp.period * 250)
      return { code: () => totp.generate(), delayMs: () => (totp.remaining() < marginMs ? totp.remaining() + 20 : 0) }
    }
  } catch {
    // The library's message quotes a part of the secret.
  }
  throw new VeraError({
    code: "secret_missing",
    message: `The secret "${name}" makes no one-time codes. Set it to the base32 key or the otpauth://totp/ URL that the app shows.`
  })
}
