import { hash } from "node:crypto"
import { readFileSync } from "node:fs"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"

const Event = Schema.parseJson(
  Schema.Struct({ pull_request: Schema.Struct({ number: Schema.Int, head: Schema.Struct({ sha: Schema.String }) }) })
)

/** What GitHub Actions tells a job about itself; undefined anywhere else. */
export const readWorkflow = (env: NodeJS.ProcessEnv) => {
  if (env.GITHUB_ACTIONS !== "true") return undefined
  const { GITHUB_SERVER_URL: host = "https://github.com", GITHUB_REPOSITORY: repository = "" } = env
  const event = Option.liftThrowable((path: string) => Schema.decodeUnknownSync(Event)(readFileSync(path, "utf8")))
  return {
    repository,
    repositoryUrl: `${host}/${repository}`,
    jobUrl: `${host}/${repository}/actions/runs/${env.GITHUB_RUN_ID}`,
    apiUrl: env.GITHUB_API_URL ?? "https://api.github.com",
    token: env.GITHUB_TOKEN || undefined,
    summaryFile: env.GITHUB_STEP_SUMMARY || undefined,
    runId: Number(env.GITHUB_RUN_ID) || 0,
    attempt: Number(env.GITHUB_RUN_ATTEMPT) || 1,
    /** The jobs of a matrix share a name, and differ in their runners. */
    job: hash("sha1", `${env.GITHUB_JOB} ${env.RUNNER_NAME} ${env.RUNNER_TRACKING_ID}`).slice(0, 12),
    pullRequest: Option.getOrUndefined(event(env.GITHUB_EVENT_PATH ?? ""))?.pull_request
  }
}
export type Workflow = NonNullable<ReturnType<typeof readWorkflow>>
