import { hash, randomBytes } from "node:crypto"

/** Only this is stored. A credential is 256 random bits, so a fast hash is enough. */
export const hashOf = (credential: string) => hash("sha256", credential)

export const newCredential = (prefix: string) => {
  const value = `${prefix}${randomBytes(32).toString("hex")}`
  return { value, hash: hashOf(value) }
}
