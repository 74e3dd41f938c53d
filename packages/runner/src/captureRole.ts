import * as Effect from "effect/Effect"
import type * as Loaded from "./roles/captureRole.ts"

/** Makes a role, tries it against the app, and saves it. The interpreter loads only now. */
export const captureRole: typeof Loaded.captureRole = (capture) =>
  Effect.flatMap(
    Effect.promise(() => import("./roles/captureRole.ts")),
    (loaded) => loaded.captureRole(capture)
  )
