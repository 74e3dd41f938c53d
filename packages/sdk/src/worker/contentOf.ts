import { openAsBlob } from "node:fs"
import type { Artifact } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import { type ApiError, refuse } from "../api/ApiError.ts"
import type { Content } from "../api/Content.ts"
import { mostArtifactBytes } from "../api/groups/runs.ts"

/** The bytes of an artifact on this machine, read as they are sent. */
export const contentOf = ({ path, name, contentType }: Artifact): Effect.Effect<Content, ApiError> =>
  Effect.tryPromise({
    try: () => openAsBlob(path, { type: contentType }),
    catch: () => refuse("not_found", `The artifact ${name} is no longer at ${path}.`)
  }).pipe(
    Effect.filterOrFail(
      ({ size }) => size <= mostArtifactBytes,
      () => refuse("body_too_large", `The artifact ${name} is larger than ${mostArtifactBytes / 2 ** 20} MB.`)
    )
  )
