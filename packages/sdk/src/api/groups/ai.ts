import { Fingerprint } from "@vera/core"
import * as Schema from "effect/Schema"
import { Id, Instant, line, Name, optional, text } from "../fields.ts"
import { route } from "../Route.ts"

export const ModelProvider = Schema.Literal("anthropic", "openai").annotations({
  description: "`openai` is any API that is compatible with OpenAI's chat completions"
})
export type ModelProvider = typeof ModelProvider.Type

export const ModelSettings = Schema.Struct({
  provider: ModelProvider,
  model: Name,
  baseUrl: Schema.NullOr(Schema.String).annotations({ description: "Null is the provider's own" }),
  updatedAt: Instant
}).annotations({ identifier: "ModelSettings" })
export type ModelSettings = typeof ModelSettings.Type

const Key = text(4000).pipe(
  Schema.pattern(/^\s*[!-~]+\s*$/, { message: () => "must be one word of plain ASCII, as the provider gave it" })
)

export const ai = {
  get: route("GET /ai", "Read which model the workspace uses. The key is never read back", {
    access: "viewer",
    output: Schema.Struct({ settings: Schema.NullOr(ModelSettings) })
  }),
  set: route("PUT /ai", "Set the workspace's model and key. Every change takes the key again", {
    access: "admin",
    input: { provider: ModelProvider, model: Name, key: Key, ...optional({ baseUrl: line(2000) }) },
    output: ModelSettings
  }),
  remove: route("DELETE /ai", "Remove the workspace's key", { access: "admin" }),
  check: route("POST /ai/check", "Ask the model one small question, to see that the key works", {
    access: "admin",
    isAtomic: false,
    output: Schema.Struct({ durationMs: Schema.Number })
  }),
  choose: route("POST /projects/:projectId/element-choices", "Ask the model which element a lost locator meant", {
    access: "member",
    isAtomic: false,
    input: {
      projectId: Id,
      locator: text(4000),
      was: Fingerprint,
      options: Schema.Array(Fingerprint).pipe(Schema.minItems(1), Schema.maxItems(10))
    },
    output: Schema.Struct({
      xpath: Schema.NullOr(Schema.String).annotations({ description: "That of the chosen option. Null if none is it" }),
      reason: Schema.String
    })
  })
}
