import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { VeraError } from "../VeraError.ts"
import type { Suite } from "./Suite.ts"

export class TestCatalog extends Context.Tag("vera/TestCatalog")<
  TestCatalog,
  {
    /** Every suite as it stands now, given the repository's files (tracked or not ignored). */
    readonly suites: (files: ReadonlySet<string>) => Effect.Effect<ReadonlyArray<Suite>, VeraError>
  }
>() {}
