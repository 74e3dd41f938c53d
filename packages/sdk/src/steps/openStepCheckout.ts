import { openCheckout, type WorkspaceOptions } from "@vera/impact"
import * as Effect from "effect/Effect"

/** The checkout as far as step tests need it, or undefined outside git. */
export const openStepCheckout = (options: WorkspaceOptions) =>
  Effect.catchIf(
    openCheckout({ ...options, only: "steps" }),
    ({ code }) => code === "not_a_repository" || code === "no_commits" || code === "git_failed",
    () => Effect.succeed(undefined)
  )
