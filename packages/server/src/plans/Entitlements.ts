import type { Plan } from "@vera/sdk/api"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"

/** What each workspace may use. */
export class Entitlements extends Context.Tag("vera/server/Entitlements")<
  Entitlements,
  {
    /** The plans that a workspace can be put on. None, where there is no billing. */
    readonly plans: ReadonlyArray<Plan>
    /** `plan` is the name that was picked, if any. Without an answer, every product route gives `plan_required`. */
    readonly planOf: (workspace: { id: string; plan: string | null }) => Effect.Effect<Plan | undefined>
  }
>() {}

export const AllowEverything = Layer.succeed(Entitlements, {
  plans: [],
  planOf: () =>
    Effect.succeed({ name: "self-hosted", features: ["api-access", "mcp-basic"], limits: {}, isSelfServe: false })
})
