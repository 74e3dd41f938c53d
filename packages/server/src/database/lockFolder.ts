import { closeSync, mkdirSync, openSync } from "node:fs"
import { join } from "node:path"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { tryLock } from "fs-native-extensions"
import { cannotUse } from "./disk.ts"

/** The lock is the operating system's, so it ends with the process, however that ends. */
export const lockFolder = (folder: string) =>
  Effect.gen(function* () {
    const attempt = <A>(action: () => A) => Effect.try({ try: action, catch: cannotUse(folder) })
    yield* attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }))
    const file = yield* Effect.acquireRelease(
      attempt(() => openSync(join(folder, "lock"), "a+")),
      (file) => Effect.sync(() => closeSync(file))
    )
    if (!(yield* attempt(() => tryLock(file))))
      return yield* new VeraError({
        code: "data_dir_in_use",
        message: `Another vera-server is using ${folder}, and its embedded database takes one process. Stop that one, choose another --data-dir, or set DATABASE_URL to share a Postgres.`
      })
  })
