import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Schema from "effect/Schema"
import {
  clientOptions,
  failureOf,
  Model,
  type ModelConnection,
  ModelFailed,
  maxReplyTokens,
  notOfTheApi
} from "./Model.ts"

const Message = Schema.Struct({
  content: Schema.Array(Schema.Struct({ type: Schema.String, text: Schema.optional(Schema.String) })),
  stop_reason: Schema.optional(Schema.NullOr(Schema.String))
})

/** Anthropic's Messages API. */
export const AnthropicModel = (connection: ModelConnection): Layer.Layer<Model> =>
  Layer.effect(
    Model,
    Effect.gen(function* () {
      const { Anthropic } = yield* Effect.promise(() => import("@anthropic-ai/sdk"))
      const client = new Anthropic({ ...clientOptions(connection), authToken: null, openTelemetry: false })
      return {
        ask: Effect.fnUntraced(function* ({ system, prompt, schema }) {
          const answer = yield* Effect.tryPromise({
            try: (signal) =>
              client.messages.create(
                {
                  model: connection.model,
                  max_tokens: maxReplyTokens,
                  system,
                  messages: [{ role: "user", content: prompt }],
                  output_config: { format: { type: "json_schema", schema } }
                },
                { signal }
              ),
            catch: failureOf
          })
          const { content, stop_reason: stop } = yield* Effect.mapError(
            Schema.decodeUnknown(Message)(answer),
            notOfTheApi
          )
          if (stop === "max_tokens" || stop === "model_context_window_exceeded")
            return yield* new ModelFailed({ reason: "cut_off" })
          if (stop === "refusal" || stop === "schema_enforcement_failed")
            return yield* new ModelFailed({ reason: "refused", detail: stop })
          return content.flatMap(({ type, text = "" }) => (type === "text" ? text : [])).join("")
        })
      }
    })
  )
