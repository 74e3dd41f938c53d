import { VeraError } from "@vera/core"
import type { Config, WorkspaceOptions } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { Id } from "../api/fields.ts"
import { isOfUnknownCode } from "../run/isOfUnknownCode.ts"
import type { VeraOptions } from "../Vera.ts"
import type { VerifyReport } from "../verify/VerifyReport.ts"
import type { VerifyOptions } from "../verify/verifySteps.ts"
import { ask } from "./ask.ts"
import { buildAt } from "./buildOf.ts"
import { borrowEnvironment } from "./serverEnvironment.ts"
import { Team } from "./Team.ts"
import { uploadResults } from "./uploadResults.ts"

/** `verify` here, of the repository's steps or the server's test, with the run and its evidence uploaded. */
export const verifyWithTeam = (
  config: Config,
  options: VeraOptions,
  given: VerifyOptions,
  verify: (options: WorkspaceOptions, given: VerifyOptions) => Effect.Effect<VerifyReport, VeraError>
): Effect.Effect<VerifyReport, VeraError> =>
  Effect.gen(function* () {
    const named = new Team(config, { ...options, project: given.project })
    yield* named.count
    const testId = given.test
    const saved =
      Schema.is(Id)(testId) && !given.steps
        ? yield* Effect.flatMap(named.connection, ({ client }) => ask(client.tests.get({ testId })))
        : undefined
    if (saved && given.project !== undefined && (yield* named.link).projectId !== saved.projectId)
      return yield* new VeraError({
        code: "test_not_found",
        message: `The test ${saved.id} is in the project ${saved.projectId}, not in ${given.project}.`
      })
    const team = saved ? new Team(config, { project: saved.projectId }) : named

    const names = Object.keys(config.environments ?? {})
    const { env } = options
    const borrowed = yield* env !== undefined && !names.includes(env)
      ? Effect.flatMap(team.link, (link) => borrowEnvironment(link, env, names))
      : names.length === 0
        ? team.attempt("the server's environments were not read", 3000, (link) => borrowEnvironment(link, undefined))
        : Effect.succeed(undefined)
    const steps = saved && {
      test: undefined,
      steps: { value: saved.definition, name: saved.id },
      project: saved.projectId
    }
    const ran = yield* verify({ ...options, env: borrowed ?? env }, { ...given, ...steps })
    const report = saved ? { ...ran, id: saved.id, file: "" } : ran

    const [uploaded = report] = yield* uploadResults(team, [report], {
      name: given.label ?? "vera-agent verify",
      environment: report.environment,
      baseUrl: report.app.urls[0],
      problem: report.exitCode === 2 ? report.exitReason : undefined,
      isTypical: given.test !== undefined && given.role === undefined && given.baseUrl === undefined,
      ...(yield* buildAt(options.cwd)),
      ...(isOfUnknownCode(report.app) && { commit: undefined })
    })
    return { ...uploaded, warnings: [...report.warnings, ...team.takeWarnings()] }
  }).pipe(Effect.scoped)
