import { readFile } from "node:fs/promises"
import { invalidInput, Plan, reasonOf } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import { misconfigured } from "../settings/Settings.ts"
import { Entitlements } from "./Entitlements.ts"

const PlansConfig = Schema.Struct({
  version: Schema.optional(Schema.Literal(1)),
  plans: Schema.NonEmptyArray(Plan),
  /** For a workspace that has picked none. Without it, such a workspace gets `plan_required`. */
  defaultPlan: Schema.optional(Schema.String)
}).pipe(
  Schema.filter(
    ({ plans, defaultPlan }) =>
      !defaultPlan || plans.some(({ name }) => name === defaultPlan) || "defaultPlan must name one of the plans"
  )
)
export type PlansConfig = typeof PlansConfig.Type

export const ConfiguredPlans = ({ plans, defaultPlan }: PlansConfig) =>
  Layer.succeed(Entitlements, {
    plans,
    planOf: ({ plan }) => Effect.succeed(plans.find(({ name }) => name === (plan ?? defaultPlan)))
  })

export const PlansFromFile = (file: string) =>
  Effect.tryPromise({
    try: async () => JSON.parse(new TextDecoder().decode(await readFile(file))),
    catch: reasonOf
  }).pipe(
    Effect.flatMap((value) =>
      Effect.mapError(
        Schema.decodeUnknown(PlansConfig, { onExcessProperty: "error" })(value),
        (error) => invalidInput(error).message
      )
    ),
    Effect.mapBoth({
      onFailure: (reason) => misconfigured(`Cannot read the plans in ${file}: ${reason}`),
      onSuccess: ConfiguredPlans
    }),
    Layer.unwrapEffect
  )
