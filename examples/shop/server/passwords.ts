import { randomBytes, scrypt, timingSafeEqual } from "node:crypto"
import { promisify } from "node:util"

const KEY_BYTES = 32
const derive = promisify<string, string, number, Buffer>(scrypt)

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("hex")
  const key = await derive(password, salt, KEY_BYTES)
  return `${salt}:${key.toString("hex")}`
}

export async function verifyPassword(password: string, hash: string): Promise<boolean> {
  const [salt = "", key = ""] = hash.split(":")
  return timingSafeEqual(await derive(password, salt, KEY_BYTES), Buffer.from(key, "hex"))
}
