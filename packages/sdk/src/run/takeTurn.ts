import { createCacheFolder } from "@vera/catalog"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"

/**
 * Waits until no other run is under way in the repository, and keeps others waiting until the scope closes. Runs
 * that overlap share a port, and one would stop the app under the other.
 */
export const takeTurn = (root: string, onOutput: (text: string) => void) => {
  const lock = Effect.acquireRelease(
    Effect.tryPromise(async () => {
      const { default: lockfile } = await import("proper-lockfile")
      return lockfile.lock(createCacheFolder(root, "runs"), { onCompromised: () => {} })
    }),
    (release) => Effect.ignore(Effect.tryPromise(release))
  )
  const isHeld = ({ error }: { readonly error: unknown }) =>
    error instanceof Error && "code" in error && error.code === "ELOCKED"
  const wait = Effect.zipRight(
    Effect.sync(() => onOutput("Waiting for another run of Vera in this repository\n")),
    Effect.retry(lock, { while: isHeld, schedule: Schedule.spaced(200) })
  )
  // A cache that cannot be written is reported when the footprints are stored.
  return Effect.ignore(Effect.catchIf(lock, isHeld, () => wait))
}
