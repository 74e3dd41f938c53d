import { ModelSettings, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type InWorkspace, table } from "../database/table.ts"
import { Cipher } from "../vault/Cipher.ts"

export const modelRows = table("model_keys", ModelSettings, { noun: "model" })
const sealedRows = table("model_keys", Schema.Struct({ ...ModelSettings.fields, sealed: Schema.String }), {
  noun: "model"
})

/** A key opens only for the address that it was given for. */
export const placeOfModelKey = ({
  workspaceId,
  provider,
  baseUrl
}: InWorkspace & Pick<ModelSettings, "provider" | "baseUrl">) => `model/${workspaceId}/${provider}/${baseUrl ?? ""}`

export const saveModelKey = (scope: InWorkspace, settings: Omit<ModelSettings, "updatedAt">, key: string) =>
  Effect.flatMap(Cipher, ({ seal }) =>
    modelRows(scope).put(
      { workspaceId: scope.workspaceId },
      { ...settings, sealed: seal(placeOfModelKey({ ...scope, ...settings }), key), updatedAt: new Date() }
    )
  )

export const hasModelKey = (scope: InWorkspace) => Effect.map(modelRows(scope).count(), (count) => count > 0)

/** `instead` says how to do without. */
export const keyRequired = (instead = "") =>
  refuse(
    "ai_key_required",
    `This needs a model, and the workspace has no AI key. An admin can set one in Settings.${instead && ` ${instead}`}`
  )

export const openModelKey = Effect.fnUntraced(function* (scope: InWorkspace) {
  const { sealed, ...settings } = (yield* sealedRows(scope).find()) ?? (yield* keyRequired())
  return { ...settings, key: (yield* Cipher).open(placeOfModelKey({ ...scope, ...settings }), sealed) }
})
