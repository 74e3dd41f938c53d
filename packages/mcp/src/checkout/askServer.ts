import { ApiError, ErrorBody, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import type { Answer } from "../call/Toolbox.ts"

const protocolVersion = "2026-07-28"

const Image = Schema.Struct({ data: Schema.String, mimeType: Schema.String })
const Text = Schema.Struct({ text: Schema.parseJson(Schema.Record({ key: Schema.String, value: Schema.Unknown })) })
const Result = Schema.Struct({ content: Schema.Tuple([Text], Image), isError: Schema.optional(Schema.Boolean) })
const decodeBody = Schema.decodeUnknownOption(
  Schema.parseJson(Schema.Union(Schema.Struct({ result: Result }), ErrorBody))
)

/**
 * Calls a tool of a server. The call itself travels, not the requests that it makes, so the server holds it to the
 * confirm rule, counts it as one call, and serves it on a plan that has MCP and no API.
 */
export const askServer = (
  { url, token }: { readonly url: string; readonly token: string },
  name: string,
  isByPerson: boolean,
  args: object
) =>
  Effect.gen(function* () {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": protocolVersion,
      "io.modelcontextprotocol/clientCapabilities": {}
    }
    const inputResponses = isByPerson ? { approval: { action: "accept", content: { approve: true } } } : undefined
    const text = yield* Effect.tryPromise({
      try: async (signal) => {
        const response = await fetch(`${url}/api/mcp`, {
          method: "POST",
          headers: {
            authorization: `Bearer ${token}`,
            accept: "application/json, text/event-stream",
            "content-type": "application/json",
            "mcp-protocol-version": protocolVersion,
            "mcp-method": "tools/call",
            "mcp-name": name
          },
          body: JSON.stringify({
            jsonrpc: "2.0",
            id: 1,
            method: "tools/call",
            params: { name, arguments: args, _meta, inputResponses }
          }),
          redirect: "manual",
          signal
        })
        return response.text()
      },
      catch: () =>
        refuse("server_unreachable", `No Vera server answered at ${url}. The tools of the checkout still work.`)
    })
    const body = Option.getOrUndefined(decodeBody(text))
    if (!body) return yield* refuse("server_unreachable", `${url} is another program, or another version of Vera.`)
    if ("code" in body) return yield* new ApiError(body)
    const [{ text: reply }, image] = body.result.content
    return { reply: { ...reply, image }, isError: body.result.isError === true } satisfies Answer
  })
