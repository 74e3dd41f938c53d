import { existsSync } from "node:fs"
import { join } from "node:path"
import type { AsyncSubscription, BackendType, Event } from "@parcel/watcher"
import { repositoryPath } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { git, isEditorFile, isEnvFile } from "@vera/impact"
import * as Effect from "effect/Effect"

const neverWatched = [".git", "node_modules", "test-results", "playwright-report", "blob-report", ".vera/cache"]

/** Naming the backend keeps the library from looking for Watchman. */
const backends: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: "inotify",
  darwin: "fs-events",
  win32: "windows"
}

/** The files and folders below `folder` that git ignores, apart from env files. */
const ignoredIn = (root: string, folder: string) =>
  Effect.map(git(root, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored=matching"]), (output) =>
    output
      .split("\0")
      .flatMap((record) => (record.startsWith(`!! ${folder}`) && !isEnvFile(record.slice(3)) ? record.slice(3) : []))
      .map((path) => path.slice(folder.length).replace(/\/$/, ""))
      // The library would read these as globs.
      .filter((path) => path && !/[*?[\]{}()!]/.test(path))
  )

/**
 * Reports the repository paths that are written below `folder`, which is empty or ends in a slash, until the scope
 * closes. An empty list means that something may have been written. The returned effect catches up with new folders
 * and with what git ignores by now.
 */
export const watchFolder = (root: string, folder: string, onWrite: (paths: ReadonlyArray<string>) => void) =>
  Effect.gen(function* () {
    let subscription: AsyncSubscription | undefined
    let isOutdated = true

    const onEvents = (error: Error | null, events: ReadonlyArray<Event>) => {
      const kept = (error ? [] : events).filter(({ path }) => !isEditorFile(repositoryPath(root, path)))
      const isFolder = (path: string) => existsSync(`${path}/`)
      // On Linux, the library does not look inside a folder that arrives with folders in it.
      isOutdated ||=
        Boolean(error) ||
        kept.some(({ type, path }) => path.endsWith(".gitignore") || (type === "create" && isFolder(path)))
      if (error || kept.length > 0) onWrite(kept.map(({ path }) => repositoryPath(root, path)))
    }

    const unsubscribe = Effect.ignore(Effect.tryPromise(async () => subscription?.unsubscribe()))
    const subscribe = (ignored: ReadonlyArray<string>) =>
      Effect.tryPromise({
        try: async () => {
          const { default: watcher } = await import("@parcel/watcher")
          const ignore = [...neverWatched.map((name) => `**/${name}/**`), ...ignored]
          subscription = await watcher.subscribe(join(root, folder), onEvents, {
            ignore,
            backend: backends[process.platform]
          })
        },
        catch: (cause) =>
          new VeraError({
            code: "run_failed",
            message: `Cannot watch ${join(root, folder)}: ${cause instanceof Error ? cause.message : cause}. Watch a smaller folder, or raise the system's limit on file watches.`,
            cause
          })
      })

    const refresh = Effect.gen(function* () {
      if (!isOutdated) return
      const ignored = yield* ignoredIn(root, folder)
      isOutdated = false
      const hasGap = subscription !== undefined
      yield* Effect.uninterruptible(Effect.zipRight(unsubscribe, subscribe(ignored)))
      if (hasGap) onWrite([])
    })

    yield* Effect.addFinalizer(() => unsubscribe)
    yield* refresh
    return { refresh }
  })
