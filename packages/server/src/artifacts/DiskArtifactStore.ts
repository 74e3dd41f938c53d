import { randomUUID } from "node:crypto"
import { existsSync, openAsBlob } from "node:fs"
import { mkdir, readdir, rename, rm, rmdir, stat, writeFile } from "node:fs/promises"
import { dirname, join } from "node:path"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Stream from "effect/Stream"
import { cannotUse } from "../database/disk.ts"
import { ArtifactStore, checkedKey } from "./ArtifactStore.ts"
import { exactBytes } from "./exactBytes.ts"

const ifAbsent =
  <A>(value: A) =>
  (error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? value : Promise.reject(error)

export const DiskArtifactStore = (folder: string) => {
  const attempt = <A>(action: (signal: AbortSignal) => Promise<A>) =>
    Effect.tryPromise({ try: action, catch: cannotUse(folder) })
  const pathOf = (key: string) => join(folder, checkedKey(key))

  async function* walk(prefix: string): AsyncGenerator<{ key: string; savedAtMs: number }> {
    for (const name of await readdir(join(folder, prefix)).catch(ifAbsent([]))) {
      const entry = await stat(join(folder, prefix, name)).catch(ifAbsent(undefined))
      if (entry?.isDirectory()) yield* walk(`${prefix}${name}/`)
      else if (entry && /^\w/.test(name)) yield { key: prefix + name, savedAtMs: entry.mtimeMs }
    }
  }

  return Layer.succeed(ArtifactStore, {
    put: (key, content) =>
      attempt(async (signal) => {
        // Beside its place, so that retention also clears what a killed process left.
        const draft = `${pathOf(key)}.${randomUUID()}.part`
        await mkdir(dirname(draft), { recursive: true, mode: 0o700 })
        try {
          await writeFile(draft, exactBytes(content), { flush: true, signal })
          await rename(draft, pathOf(key))
        } finally {
          await rm(draft, { force: true })
        }
      }),
    get: (key, type) => attempt(async () => (existsSync(pathOf(key)) ? openAsBlob(pathOf(key), { type }) : undefined)),
    remove: (key) =>
      attempt(async () => {
        await rm(pathOf(key), { force: true })
        if (key.includes("/")) await rmdir(dirname(pathOf(key))).catch(() => {})
      }),
    list: Stream.suspend(() => Stream.fromAsyncIterable(walk(""), cannotUse(folder)))
  })
}
