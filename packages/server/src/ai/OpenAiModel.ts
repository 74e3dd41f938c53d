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

const Text = Schema.optional(Schema.NullOr(Schema.String))
const Completion = Schema.Struct({
  choices: Schema.NonEmptyArray(
    Schema.Struct({ finish_reason: Text, message: Schema.Struct({ content: Text, refusal: Text }) })
  )
})

/** OpenAI's chat completions, or a compatible API. */
export const OpenAiModel = (connection: ModelConnection): Layer.Layer<Model> =>
  Layer.effect(
    Model,
    Effect.gen(function* () {
      const { OpenAI } = yield* Effect.promise(() => import("openai"))
      const isAzure = /\.azure\.(com|us|cn)$/.test(new URL(connection.baseUrl).hostname)
      const client = new OpenAI({
        ...clientOptions(connection),
        adminAPIKey: null,
        defaultHeaders: isAzure ? { "api-key": connection.key } : {}
      })
      return {
        ask: Effect.fnUntraced(function* ({ system, prompt, schema }) {
          const answer = yield* Effect.tryPromise({
            try: (signal) =>
              client.chat.completions.create(
                {
                  model: connection.model,
                  max_completion_tokens: maxReplyTokens,
                  messages: [
                    { role: "system", content: system },
                    { role: "user", content: prompt }
                  ],
                  response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } }
                },
                { signal }
              ),
            catch: failureOf
          })
          const { choices } = yield* Effect.mapError(Schema.decodeUnknown(Completion)(answer), notOfTheApi)
          const [{ finish_reason: stop, message }] = choices
          if (stop === "length") return yield* new ModelFailed({ reason: "cut_off" })
          if (stop === "content_filter" || message.refusal)
            return yield* new ModelFailed({ reason: "refused", detail: message.refusal || "content_filter" })
          return message.content ?? ""
        })
      }
    })
  )
