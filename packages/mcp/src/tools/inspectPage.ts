import { Narrowing } from "@vera/core/steps"
import { invalidInput, optional } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ToolError } from "../call/ToolError.ts"
import { followLocalRun } from "../checkout/followLocalRun.ts"
import { inspectionReply } from "../reply/inspectionReply.ts"
import { tool } from "../Tool.ts"
import { followRun } from "../team/followRun.ts"
import { asRole, described, inEnvironment, Loose, readTest, steps } from "./fields.ts"

const input = {
  ...optional({
    url: Schema.String,
    steps: described(steps, "Run first"),
    within: described(Loose, "A target"),
    search: Schema.String,
    controlsOnly: Schema.Boolean,
    limit: Schema.Int,
    baseUrl: Schema.String
  }),
  ...asRole,
  ...inEnvironment
}

const readInput = ({
  url,
  baseUrl,
  role,
  steps,
  within,
  search,
  controlsOnly,
  limit
}: Schema.Struct.Type<typeof input>) =>
  Effect.gen(function* () {
    const decode = Schema.decodeUnknown(Narrowing, { onExcessProperty: "error" })
    const narrowing = yield* Effect.mapError(decode({ within, search, controlsOnly, limit }), invalidInput)
    return { url, baseUrl, role, ...narrowing, steps: steps?.length ? (yield* readTest({ steps })).steps : undefined }
  })

export const inspectPage = tool(
  "inspect_page",
  "Open a page as a role and list its elements, each with a unique target to use in steps. Capped: narrow with within, search or controlsOnly. Steps that extend the last call's go on in its page; the same call again starts anew.",
  {
    kind: "run",
    input,
    *onServer(input, team, { key: idempotencyKey }) {
      const [given, projectId] = [yield* readInput(input), yield* team.projectId(input.projectId)]
      const run = yield* team.api.inspections.start({
        ...given,
        projectId,
        environment: input.environment,
        idempotencyKey
      })
      return yield* followRun(team, run.id)
    },
    *inCheckout(input, checkout, { key }) {
      const given = yield* readInput(input)
      yield* checkout.checkBaseUrl(input.baseUrl, input.environment)
      const work = Effect.flatMap(
        checkout.vera({ env: input.environment }).inspect({ ...given, keeper: checkout.pages }),
        (run) =>
          run.code
            ? new ToolError({ code: run.code, message: run.message ?? "" })
            : Effect.succeed(inspectionReply(run))
      )
      return yield* followLocalRun(checkout, yield* checkout.runs.startAside(key, work))
    }
  }
)
