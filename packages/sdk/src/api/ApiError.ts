import * as Schema from "effect/Schema"

/** Every way a request can be refused, with its HTTP status. */
export const errorStatuses = {
  invalid_request: 400,
  steps_invalid: 400,
  map_invalid: 400,
  map_too_new: 400,
  workspace_required: 400,
  link_invalid: 400,
  unauthenticated: 401,
  sign_in_failed: 401,
  token_rejected: 401,
  token_expired: 401,
  token_owner_lost: 401,
  token_plan_inactive: 401,
  plan_required: 402,
  plan_limit_reached: 402,
  forbidden: 403,
  session_required: 403,
  csrf_refused: 403,
  secret_refused: 403,
  scenario_runs_disabled: 403,
  not_found: 404,
  environment_not_found: 404,
  role_not_found: 404,
  route_not_found: 404,
  conflict: 409,
  revision_conflict: 409,
  lease_lost: 409,
  last_owner: 409,
  scenario_cloud_only: 409,
  scenario_already_running: 409,
  ai_key_required: 409,
  length_required: 411,
  body_too_large: 413,
  range_invalid: 416,
  ai_failed: 424,
  rate_limited: 429,
  queue_full: 429,
  scenario_rate_limited: 429,
  headers_too_large: 431,
  internal: 500,
  /** Raised by the client, when no Vera server answered. */
  server_unreachable: 502,
  unavailable: 503
} as const

export type ApiErrorCode = keyof typeof errorStatuses
export const ApiErrorCode = Schema.Literal(...(Object.keys(errorStatuses) as Array<ApiErrorCode>))

/** The body of every response whose status is 400 or above. */
export const ErrorBody = Schema.Struct({
  code: ApiErrorCode,
  message: Schema.String,
  /** For an invalid input: each fault, with the path to its field. */
  problems: Schema.optional(Schema.Array(Schema.Struct({ path: Schema.String, message: Schema.String }))),
  retryAfterSeconds: Schema.optional(Schema.Number)
}).annotations({ identifier: "Error" })

/** A refusal. `message` says what happened, then what to do. */
export class ApiError extends Schema.TaggedError<ApiError>()("ApiError", ErrorBody.fields) {
  get status(): number {
    return errorStatuses[this.code]
  }
}

export const refuse = (code: ApiErrorCode, message: string) => new ApiError({ code, message })
