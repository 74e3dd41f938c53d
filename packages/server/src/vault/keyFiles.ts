import { randomBytes } from "node:crypto"
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { cannotUse, flushIfAble } from "../database/disk.ts"
import { misconfigured } from "../settings/Settings.ts"

export const newKey = () => randomBytes(32).toString("hex")

export const checkedKey = (source: string, key: string): Effect.Effect<string, VeraError> =>
  key.length >= 32
    ? Effect.succeed(key)
    : misconfigured(`${source} must hold at least 32 random characters. "openssl rand -hex 32" makes a key.`)

/** With a fingerprint, the file of a key that has been replaced. */
export const keyFileIn = (dataDir: string, fingerprint?: string) =>
  join(dataDir, fingerprint ? `vault-${fingerprint.replace(/\W/g, "").slice(0, 12)}.key` : "vault.key")

export const readKeyFile = (file: string): Effect.Effect<string | undefined, VeraError> =>
  existsSync(file)
    ? Effect.flatMap(Effect.try({ try: () => readFileSync(file, "utf8").trim(), catch: cannotUse(file) }), (key) =>
        checkedKey(file, key)
      )
    : Effect.succeed(undefined)

/** All or nothing, and on the disk before anything is sealed with it. */
export const writeKeyFile = (file: string, key: string) =>
  Effect.try({
    try: () => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
      writeFileSync(`${file}.part`, `${key}\n`, { mode: 0o600, flush: true })
      renameSync(`${file}.part`, file)
      flushIfAble(dirname(file))
      return key
    },
    catch: cannotUse(file)
  })
