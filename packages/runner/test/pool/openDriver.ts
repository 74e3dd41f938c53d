import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import { BrowserDriver } from "../../src/driver/BrowserDriver.ts"

export const plain = { browser: "chromium", emulation: {} } as const

export const openDriver = async (layer: Layer.Layer<BrowserDriver>) => {
  const scope = Effect.runSync(Scope.make())
  const driver = Context.get(await Effect.runPromise(Layer.buildWithScope(layer, scope)), BrowserDriver)
  return { ...driver, close: () => Effect.runPromise(Scope.close(scope, Exit.void)) }
}
