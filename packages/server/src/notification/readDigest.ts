import type { ProjectDigest } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import type { InWorkspace } from "../database/table.ts"

export const readDigest = (_: InWorkspace) => Effect.succeed<ReadonlyArray<ProjectDigest>>([])
