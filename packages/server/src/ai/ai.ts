import { isIP } from "node:net"
import { api, type ModelProvider, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { implement } from "../access/implement.ts"
import { isPublicAddress } from "../guard/isPublicAddress.ts"
import { projectRows } from "../project/projectRows.ts"
import { askModel } from "./askModel.ts"
import { chooseElement } from "./chooseElement.ts"
import { modelRows, saveModelKey } from "./modelKeys.ts"

const isLocal = (host: string) =>
  isIP(host) ? !isPublicAddress(host) : /^[^.]+$|\.(local|localhost|internal|lan)$/.test(host)

/** Takes an endpoint's whole URL too, which is what people tend to copy. */
const baseUrlOf = (provider: ModelProvider, given: string) => {
  const url = URL.parse(given.trim())
  const fault = (text: string) => refuse("invalid_request", `baseUrl: ${text}`)
  if (!url || !/^https?:$/.test(url.protocol)) return fault("must be a URL, such as https://gateway.example.com/v1.")
  if (url.username || url.password || url.search || url.hash)
    return fault("every member can read it, so it must hold no password and no query.")
  if (url.protocol === "http:" && !isLocal(url.hostname.replace(/^\[|\]$/g, "")))
    return fault("must start with https://, or the key would cross the internet in clear.")
  const endpoint = provider === "anthropic" ? /(\/v1(\/messages)?)?\/*$/ : /(\/chat\/completions)?\/*$/
  return Effect.succeed(url.origin + url.pathname.replace(endpoint, ""))
}

export const ai = implement(api.ai, {
  *get(principal) {
    return { settings: (yield* modelRows(principal).find()) ?? null }
  },
  *set(principal, { provider, model, key, baseUrl: given }) {
    const baseUrl = given === undefined ? null : yield* baseUrlOf(provider, given)
    return yield* saveModelKey(principal, { provider, model: model.trim(), baseUrl }, key.trim())
  },
  *remove(principal) {
    yield* modelRows(principal).removeAll()
  },
  *check(principal) {
    const startedAtMs = performance.now()
    const Reply = Schema.Struct({ ok: Schema.Boolean })
    yield* askModel(principal, {
      instructions: "This tests the connection. Set `ok` to true.",
      data: {},
      Reply,
      accept: Either.right
    })
    return { durationMs: Math.round(performance.now() - startedAtMs) }
  },
  *choose(principal, { projectId, ...question }) {
    yield* projectRows(principal).get(projectId)
    return yield* chooseElement(principal, projectId, question)
  }
})
