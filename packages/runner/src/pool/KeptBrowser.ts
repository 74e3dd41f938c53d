import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import type { Seat, SeatSetting } from "./Seat.ts"

/** Lends its seat for a scope, unless somebody has it or the setting needs another kind of browser. */
export class SeatLender extends Context.Tag("vera/SeatLender")<
  SeatLender,
  { readonly borrow: (setting: SeatSetting) => Effect.Effect<Seat | undefined, never, Scope.Scope> }
>() {}

/**
 * Under this layer, one browser serves one runner after another, and closes with the layer's scope. Each runner gets a
 * new context, so no cache holds code from before an edit.
 */
export const KeptBrowser: Layer.Layer<SeatLender> = Layer.scoped(
  SeatLender,
  Effect.gen(function* () {
    let seat: Seat | undefined
    let isLent = false
    yield* Effect.addFinalizer(() => Effect.promise(async () => seat?.close()))
    const take = async (setting: SeatSetting) => {
      if (isLent || setting.headless === false || setting.proxy !== undefined) return undefined
      isLent = true
      const { Seat } = await import("./Seat.ts")
      seat ??= new Seat(setting)
      return seat.reassign(setting)
    }
    const giveBack = async (lent: Seat | undefined) => {
      if (!lent) return
      // A page that was never released may be in any state.
      if (lent.isTaken) {
        seat = undefined
        await lent.close()
      } else lent.vacate()
      isLent = false
    }
    return {
      borrow: (setting) =>
        Effect.acquireRelease(
          Effect.promise(() => take(setting)),
          (lent) => Effect.promise(() => giveBack(lent))
        )
    }
  })
)
