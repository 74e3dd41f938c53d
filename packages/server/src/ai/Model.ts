import * as Context from "effect/Context"
import * as Data from "effect/Data"
import type * as Effect from "effect/Effect"

export interface ModelRequest {
  readonly system: string
  readonly prompt: string
  /** The JSON Schema of the reply: an object with every field required, and with no bounds. */
  readonly schema: Record<string, unknown>
}

/** `detail` is the provider's own words, which may quote the key. */
export class ModelFailed extends Data.TaggedError("ModelFailed")<{
  readonly reason: "key_rejected" | "rate_limited" | "quota_spent" | "cut_off" | "refused" | "unreachable" | "other"
  readonly detail?: string | undefined
}> {}

/** A language model. A gateway may ignore the schema, so what `ask` gives is any text. */
export class Model extends Context.Tag("vera/server/Model")<
  Model,
  { readonly ask: (request: ModelRequest) => Effect.Effect<string, ModelFailed> }
>() {}

export interface ModelConnection {
  readonly model: string
  readonly key: string
  readonly baseUrl: string
  readonly fetch: typeof fetch
}

/** A model's thinking counts towards it too. */
export const maxReplyTokens = 16_000

/** For either client library. Their logs would hold the prompt. */
export const clientOptions = ({ key, baseUrl, fetch }: ModelConnection) =>
  ({ apiKey: key, baseURL: baseUrl, fetch, maxRetries: 2, timeout: 180_000, logLevel: "off" }) as const

export const isQuotaSpent = (body: string) => /"(enforced_spend_limit_reached|insufficient_quota)"/.test(body)

/** Reads an error of either client library. */
export const failureOf = (thrown: unknown): ModelFailed => {
  const { status, error, message } = Object(thrown)
  const said = error?.error?.message ?? error?.message
  const detail = [status && `HTTP ${status}`, typeof said === "string" && said].filter(Boolean).join(": ")
  if (!status)
    return new ModelFailed({ reason: /^(Connection error|Request timed out)/.test(message) ? "unreachable" : "other" })
  if (status === 401 || status === 403) return new ModelFailed({ reason: "key_rejected", detail })
  if (status !== 429) return new ModelFailed({ reason: "other", detail })
  return new ModelFailed({ reason: isQuotaSpent(JSON.stringify(error ?? "")) ? "quota_spent" : "rate_limited", detail })
}

export const notOfTheApi = () => new ModelFailed({ reason: "other", detail: "its answer is not that of this API" })
