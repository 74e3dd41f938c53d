import { resolve } from "node:path"
import { secretsOf } from "@vera/catalog"
import { decodeSteps } from "@vera/catalog/steps"
import { VeraError } from "@vera/core"
import { Narrowing, roleOf, type Step, stepsToInspect } from "@vera/core/steps"
import { nearestHome, openHome, previewHome, rootWithoutGit, type WorkspaceOptions } from "@vera/impact"
import { type GoOn, hasRefreshToken, isLoginUrl, makeStepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalidInput } from "../api/invalidInput.ts"
import { startAppInTurn } from "../run/startAppInTurn.ts"
import { openStepCheckout } from "../steps/openStepCheckout.ts"
import { prepareSteps } from "../steps/prepareSteps.ts"
import type { Inspected, PageKeeper } from "./PageKeeper.ts"

export interface InspectOptions extends Narrowing {
  /** Opened first. By default, the base URL, unless `steps` begin with a `goto`. */
  readonly url?: string | undefined
  /** Run before the page is read. */
  readonly steps?: ReadonlyArray<Step> | undefined
  /** In place of the environment's. Null is nobody. */
  readonly role?: string | null | undefined
  /** In place of the environment's. Its `start` command is then not run. */
  readonly baseUrl?: string | undefined
  /** Keeps the page open for an inspection that goes on from it. By default, it closes with this call. */
  readonly keeper?: PageKeeper | undefined
}

/** Runs steps, then lists the page's elements. It needs neither git nor settings, and keeps no history. */
export const inspectPage = (options: WorkspaceOptions, given: InspectOptions): Effect.Effect<Inspected, VeraError> =>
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

    const { environment } = home
    const role = roleOf(job)
    /** A page that stays open may use up a token that is good only once. */
    const mayRenewSession = Effect.map(role === undefined ? Effect.succeed(undefined) : vault.role(role), (it) =>
      Boolean(it?.rotates || (it?.session && hasRefreshToken(it.session)))
    ).pipe(Effect.orElseSucceed(() => true))

    const visit = (keep?: GoOn) =>
      Effect.gen(function* () {
        const app = { ...place, environment }
        const redactor = secretsOf(app)
        const runner = yield* makeStepRunner({ artifactsDir, redactor, workers: 1 })
        runner.prepare(job)
        const isOwnApp = yield* startAppInTurn(app, redactor)
        // An app that stayed up would hold its port and its old code. At a login page, the role's keeper has the word.
        const goOn: GoOn = (soFar) =>
          Effect.flatMap(mayRenewSession, (mayRenew) =>
            !keep || mayRenew || (role !== undefined && isLoginUrl(soFar.page?.url ?? ""))
              ? Effect.succeed(undefined)
              : keep(soFar)
          )
        return yield* runner.inspect(job, narrowing, { vault, folder, goOn: isOwnApp ? undefined : keep && goOn })
      }).pipe(Effect.scoped)

    if (!given.keeper) return yield* visit()
    // Outside git, nothing tells that the code has been edited since a page was opened.
    if (!checkout) return yield* Effect.zipRight(given.keeper.release, visit())
    const setting = [checkout.snapshot.tree, { ...job, test: { ...job.test, steps: [] } }]
    return yield* given.keeper.inspect({ setting, steps: job.test.steps, narrowing }, visit)
  })
