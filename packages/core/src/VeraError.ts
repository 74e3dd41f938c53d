import * as Schema from "effect/Schema"
import { ExitCode } from "./report/exitCode.ts"

/** Every way a command can stop before it has a verdict, with the exit code that it earns. */
const exitCodes = {
  usage: ExitCode.usage,
  not_a_repository: ExitCode.usage,
  no_commits: ExitCode.usage,
  base_not_found: ExitCode.usage,
  shallow_clone: ExitCode.usage,
  config_invalid: ExitCode.usage,
  environment_not_found: ExitCode.usage,
  playwright_missing: ExitCode.usage,
  playwright_config_invalid: ExitCode.usage,
  map_invalid: ExitCode.usage,
  map_too_new: ExitCode.usage,
  steps_invalid: ExitCode.usage,
  test_not_found: ExitCode.usage,
  variable_missing: ExitCode.usage,
  secret_missing: ExitCode.usage,
  secret_refused: ExitCode.usage,
  role_not_found: ExitCode.usage,
  import_invalid: ExitCode.usage,
  role_invalid: ExitCode.usage,
  login_failed: ExitCode.incomplete,
  data_dir_in_use: ExitCode.usage,
  store_too_new: ExitCode.usage,
  address_refused: ExitCode.usage,
  server_missing: ExitCode.usage,
  token_missing: ExitCode.usage,
  token_rejected: ExitCode.incomplete,
  token_expired: ExitCode.incomplete,
  token_owner_lost: ExitCode.incomplete,
  token_plan_inactive: ExitCode.incomplete,
  plan_required: ExitCode.incomplete,
  scenario_cloud_only: ExitCode.incomplete,
  server_unreachable: ExitCode.incomplete,
  server_refused: ExitCode.incomplete,
  role_expired: ExitCode.incomplete,
  test_incomplete: ExitCode.incomplete,
  git_failed: ExitCode.incomplete,
  no_tests: ExitCode.incomplete,
  tests_unreadable: ExitCode.incomplete,
  browser_missing: ExitCode.incomplete,
  app_did_not_start: ExitCode.incomplete,
  store_unavailable: ExitCode.incomplete,
  scan_failed: ExitCode.incomplete,
  audit_failed: ExitCode.incomplete,
  run_failed: ExitCode.incomplete
} as const

export type ErrorCode = keyof typeof exitCodes
export const ErrorCode = Schema.Literal(...(Object.keys(exitCodes) as Array<ErrorCode>))

/** A failure that the user can mend. `message` says what happened, then what to do. */
export class VeraError extends Schema.TaggedError<VeraError>()("VeraError", {
  code: ErrorCode,
  message: Schema.String,
  cause: Schema.optional(Schema.Defect)
}) {
  get exitCode(): ExitCode {
    return exitCodes[this.code]
  }
}

/** What was asked for cannot be done as it was put. */
export const usageError = (message: string): VeraError => new VeraError({ code: "usage", message })
