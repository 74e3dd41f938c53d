import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto"

/** A sealed value is `VERA`, a version byte, a 12-byte nonce, AES-256-GCM ciphertext and its 16-byte tag. */
const magic = Buffer.from("VERA")
const version = 1
const header = Buffer.from([...magic, version])
const nonceLength = 12
const tagLength = 16

export const sealKeyLength = 32

const bound = (context: string) => Buffer.concat([header, Buffer.from(context)])

/** Encrypts a text. It opens only with the same `context`, which names its place, so it cannot be moved to another. */
export const seal = (key: Uint8Array, context: string, text: string): Buffer => {
  const nonce = randomBytes(nonceLength)
  const cipher = createCipheriv("aes-256-gcm", key, nonce).setAAD(bound(context))
  return Buffer.concat([header, nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()])
}

/** `unreadable` is a wrong key, a wrong context or a damaged value: the cipher cannot tell which. */
export const unseal = (
  key: Uint8Array,
  context: string,
  sealed: Uint8Array
): { readonly text: string } | { readonly problem: "too-new" | "unreadable" } => {
  if (!magic.equals(sealed.subarray(0, magic.length))) return { problem: "unreadable" }
  if ((sealed[magic.length] ?? 0) > version) return { problem: "too-new" }
  const start = header.length + nonceLength
  try {
    const nonce = sealed.subarray(header.length, start)
    const cipher = createDecipheriv("aes-256-gcm", key, nonce, { authTagLength: tagLength })
    cipher.setAAD(bound(context)).setAuthTag(sealed.subarray(-tagLength))
    return { text: `${Buffer.concat([cipher.update(sealed.subarray(start, -tagLength)), cipher.final()])}` }
  } catch {
    return { problem: "unreadable" }
  }
}
