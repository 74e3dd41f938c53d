import { type Checkout, localStores, type WorkspaceOptions } from "@vera/impact"
import * as Layer from "effect/Layer"
import { FileRunStore } from "./run/FileRunStore.ts"
import { LocalExecutor } from "./run/LocalExecutor.ts"
import type { Ports } from "./Vera.ts"

/** The adapters that need no server. */
export const localPorts = (
  checkout: Checkout,
  options: WorkspaceOptions,
  executor = LocalExecutor
): Layer.Layer<Ports> => Layer.mergeAll(localStores(checkout, options), FileRunStore(checkout.root), executor)
