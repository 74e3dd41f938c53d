import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { VeraError } from "../VeraError.ts"
import type { FootprintMap } from "./FootprintMap.ts"

/**
 * Footprints are kept in layers. `null` names the one that clean checkouts of the default branch write. Every other
 * run writes a layer named after its branch, which holds only what ran there, and expires.
 */
export type LayerName = string | null

export interface StoredMaps {
  readonly layers: ReadonlyArray<{ readonly name: LayerName; readonly map: FootprintMap }>
  /** One line for each layer that could not be read. Its tests have no footprint. */
  readonly warnings: ReadonlyArray<string>
}

export class FootprintStore extends Context.Tag("vera/FootprintStore")<
  FootprintStore,
  {
    readonly load: Effect.Effect<StoredMaps, VeraError>
    /**
     * Atomically adds footprints to a layer, where the newer of two for one variant of a test wins. Footprints of
     * tests outside `keep`, when that is given, are dropped.
     */
    readonly merge: (layer: LayerName, map: FootprintMap, keep?: ReadonlySet<string>) => Effect.Effect<void, VeraError>
  }
>() {}
