import type { Config } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { shakeHands } from "../setup/login.ts"
import { ask } from "../team/ask.ts"
import { hasServer } from "../team/hasServer.ts"
import { Team } from "../team/Team.ts"
import { type Finding, ok, orProblem, problem, warning } from "./Diagnosis.ts"

const patience = "10 seconds"

const examineProject = (config: Config) =>
  Effect.gen(function* () {
    const { client, projectId, url } = yield* new Team(config).link
    const { name } = yield* ask(client.projects.get({ projectId }))
    return [ok("server", `${url} has the project "${name}".`)]
  }).pipe(orProblem("server"))

/** Only watching and executing queued runs need this token, so its absence is no problem. */
const examineAgentToken = (config: Config) =>
  Effect.match(shakeHands("agentToken", config), {
    onSuccess: ({ caller }) => ok("agent token", `"${caller.name}" is accepted.`),
    onFailure: ({ code, message }) =>
      code === "token_missing"
        ? warning("agent token", `${message} "watch", "start" and "run --drain" need one.`)
        : problem("agent token", message)
  })

export const examineServer = (config: Config): Effect.Effect<ReadonlyArray<Finding>> =>
  Effect.gen(function* () {
    if (!hasServer(config)) return [ok("server", "None is named, so everything stays on this machine.")]
    const shaken = yield* Effect.either(shakeHands("token", config))
    if (Either.isRight(shaken)) {
      const { name, workspaceName } = shaken.right.caller
      const accepted = ok("API token", `"${name}" of "${workspaceName}" is accepted.`)
      return [...(yield* examineProject(config)), accepted, yield* examineAgentToken(config)]
    }
    const { code, message } = shaken.left
    return code.startsWith("token_")
      ? [problem("API token", message), yield* examineAgentToken(config)]
      : [problem("server", message)]
  }).pipe(
    Effect.timeoutTo({
      duration: patience,
      onSuccess: (findings) => findings,
      onTimeout: () => [problem("server", `It did not answer within ${patience}. Check its URL, and that it runs.`)]
    })
  )
