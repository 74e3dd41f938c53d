import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cipher } from "../vault/Cipher.ts"
import { loadCipher } from "../vault/loadCipher.ts"
import { migrate } from "./migrate.ts"

/** Migrates the database, then checks the vault key against it. */
export const Prepared = Layer.effect(Cipher, Effect.zipRight(migrate(), loadCipher))
