import { resolve } from "node:path"
import { secretsOf } from "@vera/catalog"
import { decodeSteps } from "@vera/catalog/steps"
import { VeraError } from "@vera/core"
import { type InspectionRun, Narrowing, type Step, stepsToInspect } from "@vera/core/steps"
import { nearestHome, openHome, previewHome, rootWithoutGit, type WorkspaceOptions } from "@vera/impact"
import { makeStepRunner, type StepRunner, startApp } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalidInput } from "../api/invalidInput.ts"
import { openStepCheckout } from "../steps/openStepCheckout.ts"
import { prepareSteps } from "../steps/prepareSteps.ts"

export interface InspectOptions extends Narrowing {
  /** Opened first. By default, the base URL, unless `steps` begin with a `goto`. */
  readonly url?: string | undefined
  /** Run before the page is read. */
  readonly steps?: ReadonlyArray<Step> | undefined
  /** In place of the environment's. Null is nobody. */
  readonly role?: string | null | undefined
  /** In place of the environment's. Its `start` command is then not run. */
  readonly baseUrl?: string | undefined
  /** Lends its browser. By default, one starts for this call. */
  readonly runner?: StepRunner | undefined
}

/** Runs steps, then lists the page's elements. It needs neither git nor settings, and keeps no history. */
export const inspectPage = (
  options: WorkspaceOptions,
  given: InspectOptions
): Effect.Effect<InspectionRun, VeraError> =>
  Effect.gen(function* () {
    const narrowing = yield* Effect.mapError(
      Schema.decode(Narrowing)(given),
      (error) => new VeraError({ code: "usage", message: invalidInput(error).message })
    )
    const cwd = resolve(options.cwd ?? ".")
    const checkout = yield* openStepCheckout(options)
    const root = checkout?.root ?? rootWithoutGit(cwd)
    const own = yield* openHome(root, nearestHome(root, cwd), options.env)
    const home = yield* previewHome(own, { ...options, baseUrl: given.baseUrl }, cwd)
    const place = { root, cwd, home, envFiles: [...(checkout?.snapshot.ignored ?? [])] }
    const { steps } = given.steps?.length ? yield* decodeSteps(given.steps) : { steps: [] }
    const input = { name: "steps", value: { ...stepsToInspect(given.url, steps), role: given.role } }
    const prepared = yield* prepareSteps(place, new Map([["", input]]), { evidence: "never" })
    const { jobs, vault, artifactsDir } = prepared.steps
    const { job, folder } = jobs.get("") ?? (yield* prepared.refused.get("") ?? Effect.dieMessage("No job was made."))

    const app = { ...place, environment: home.environment }
    const redactor = secretsOf(app)
    const runner = given.runner ?? (yield* makeStepRunner({ artifactsDir, redactor, workers: 1 }))
    runner.prepare(job)
    yield* startApp(app, { ...process.env, ...home.environment.variables }, redactor)
    return yield* runner.inspect(job, narrowing, { vault, folder })
  }).pipe(Effect.scoped)
