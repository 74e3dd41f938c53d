import type { VeraError } from "@vera/core"
import type { Content } from "@vera/sdk/api"
import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"

/**
 * Files by key. A key is made of ids, never of a user's text: `<workspace>/<project>/runs/<run>/<artifact>`. What is
 * under `runs` expires, and everything goes with its project.
 */
export class ArtifactStore extends Context.Tag("vera/server/ArtifactStore")<
  ArtifactStore,
  {
    /** All or nothing: content that breaks off, or is not of its stated size, leaves what was there. */
    readonly put: (key: string, content: Content) => Effect.Effect<void, VeraError>
    /** Its bytes are read only on demand, and it can be sliced. The store keeps no media type, so the caller gives it. */
    readonly get: (key: string, type: string) => Effect.Effect<Content | undefined, VeraError>
    /** Removing what is not there is no error. */
    readonly remove: (key: string) => Effect.Effect<void, VeraError>
    readonly list: Stream.Stream<{ readonly key: string; readonly savedAtMs: number }, VeraError>
  }
>() {}

export const checkedKey = (key: string): string => {
  if (/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(key)) return key
  throw new Error("the key holds something other than ids")
}
