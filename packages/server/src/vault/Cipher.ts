import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto"
import * as Context from "effect/Context"

/** Encrypts what the database must not hold in clear. `place` names where a value belongs: it opens nowhere else. */
export class Cipher extends Context.Tag("vera/server/Cipher")<
  Cipher,
  {
    readonly seal: (place: string, text: string) => string
    /** Throws when the value was changed, moved or sealed with another key. */
    readonly open: (place: string, sealed: string) => string
    /** Tells keys apart, and gives nothing of one away. */
    readonly fingerprint: string
  }
>() {}

export const makeCipher = (vaultKey: string): Cipher["Type"] => {
  const derive = (purpose: string) => Buffer.from(hkdfSync("sha256", vaultKey, "vera", purpose, 32))
  const key = derive("seal")
  return {
    fingerprint: derive("fingerprint").toString("hex"),
    seal(place, text) {
      const nonce = randomBytes(12)
      const cipher = createCipheriv("aes-256-gcm", key, nonce).setAAD(Buffer.from(place))
      // As JSON, half of a surrogate pair survives the trip through UTF-8.
      const body = Buffer.concat([cipher.update(JSON.stringify(text)), cipher.final()])
      return `v1.${Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64")}`
    },
    open(place, sealed) {
      if (!sealed.startsWith("v1.")) throw new Error("A value was sealed by a newer Vera. Upgrade vera-server.")
      const bytes = Buffer.from(sealed.slice(3), "base64")
      const cipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, 12), { authTagLength: 16 })
      cipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(12, 28))
      return JSON.parse(`${Buffer.concat([cipher.update(bytes.subarray(28)), cipher.final()])}`)
    }
  }
}
