import type { ErrorCode, VeraError } from "@vera/core"
import type { ApiError, ApiErrorCode } from "@vera/sdk/api"
import * as Data from "effect/Data"
import type { Reply } from "../reply/Reply.ts"

export type ToolErrorCode = ErrorCode | ApiErrorCode | "declined" | "person_required"

export class ToolError extends Data.TaggedError("ToolError")<{
  readonly code: ToolErrorCode
  readonly message: string
  readonly runId?: string | undefined
}> {}

export type Failure = ToolError | ApiError | VeraError

export const invalid = (message: string) => new ToolError({ code: "invalid_request", message })
export const notFound = (message: string) => new ToolError({ code: "not_found", message })

const person = (command: string) => `Ask the user to ${command}. Never ask for the value itself.`
const promote = "or save the steps with create_test and call run_tests."

const nextSteps: Partial<Record<ToolErrorCode, string>> = {
  invalid_request: "Correct the arguments and call again.",
  usage: "Correct the arguments and call again.",
  steps_invalid: "Correct the steps. get_step_reference explains each action.",
  config_invalid: "Mend .vera/config.json as the message says. Where there is no base URL, baseUrl gives one.",
  variable_missing: "Give the variable under options.variables, or use one that list_environments shows.",
  not_found: "Check the id with a list tool.",
  test_not_found: "Call list_tests.",
  environment_not_found: "Call list_environments.",
  role_not_found: 'Call list_environments for the roles. The user adds one with "vera-agent role capture".',
  role_expired: 'Ask the user to run "vera-agent role capture" again. Do not log in by typing credentials.',
  login_failed: "Tell the user that the role's login fails. Do not log in by typing credentials.",
  secret_missing: person("set the secret"),
  secret_refused: person("list the secret and the origin in the environment"),
  app_did_not_start: "Start the app, then call again.",
  conflict: "Read what is there now, then decide.",
  revision_conflict: "Call get_test, and redo the edit on that revision.",
  forbidden: "Tell the user that the token's role is too low.",
  session_required: "Ask the user to do this in the dashboard.",
  person_required: "Tell the user where to approve it. Do not make the edit by hand.",
  ai_failed: "Call again later, or write the steps yourself from inspect_page.",
  address_refused: "Use an environment that an agent runs, or run from a checkout with vera-agent mcp.",
  declined: "Leave the test as it is, and ask the user what they want.",
  token_missing: person("run vera-agent init"),
  token_rejected: "Ask the user to check the workspace's plan, and only then the token.",
  token_expired: person("make a new token"),
  token_owner_lost: person("set another token"),
  plan_required: "Ask an owner of the workspace to pick a plan. The token is fine.",
  plan_limit_reached: "Tell the user which limit of the plan is reached.",
  ai_key_required: "Write the steps yourself from inspect_page, or ask the user to add the workspace's AI key.",
  scenario_cloud_only: `Use an environment that an agent runs, ${promote}`,
  scenario_already_running: "Call wait_for_run on that run, then call again.",
  scenario_rate_limited: `Wait for retryAfterSeconds, ${promote}`,
  scenario_runs_disabled: `Ask an admin, ${promote}`,
  rate_limited: "Wait, then call again.",
  queue_full: "Wait, then call again.",
  unavailable: "Wait, then call again."
}

/** Their messages quote the app, its output or a model. */
const quotesOthers = /^(login_failed|role_expired|app_did_not_start|run_failed|tests_unreadable|ai_(?!key).*)$/

const nextStepFor = (code: ToolErrorCode): string => nextSteps[code] ?? "Tell the user what the message says."

export const refusalOf = (error: Failure): Reply => {
  const { code, message } = error
  return {
    code,
    ...(quotesOthers.test(code) ? { untrusted: { message } } : { message }),
    runId: "runId" in error ? error.runId : undefined,
    retryAfterSeconds: "retryAfterSeconds" in error ? error.retryAfterSeconds : undefined,
    next: nextStepFor(code)
  }
}
