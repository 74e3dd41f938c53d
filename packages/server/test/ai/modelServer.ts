import { once } from "node:events"
import { createServer } from "node:http"
import { json } from "node:stream/consumers"
import { afterAll } from "vitest"

const anthropicError = (type, message, details?) => ({
  type: "error",
  error: { type, message, details },
  request_id: "req_1"
})
const openAiError = (code, message) => ({ error: { message, type: code, code } })
const message = (content, stop_reason = "end_turn") => ({
  body: { type: "message", role: "assistant", content, stop_reason }
})
const completion = (fields, finish_reason = "stop") => ({
  body: { object: "chat.completion", choices: [{ index: 0, message: { role: "assistant", ...fields }, finish_reason }] }
})

/** What each API is documented to answer. */
export const replies = {
  anthropic: {
    text: (text) =>
      message([
        { type: "thinking", thinking: "{ hm }", signature: "" },
        { type: "text", text }
      ]),
    cutOff: [
      message([{ type: "text", text: '{"ok":true}' }], "max_tokens"),
      message([], "model_context_window_exceeded")
    ],
    refused: [message([{ type: "text", text: '{"ok":true}' }], "refusal"), message([], "schema_enforcement_failed")],
    limited: { status: 429, body: anthropicError("rate_limit_error", "Slow down") },
    overloaded: { status: 529, body: anthropicError("overloaded_error", "Overloaded") },
    spent: {
      status: 429,
      body: anthropicError("rate_limit_error", "Spent", { error_code: "enforced_spend_limit_reached" })
    },
    badKey: (key) => ({ status: 401, body: anthropicError("authentication_error", `Invalid key ${key}`) })
  },
  openai: {
    text: (content) => completion({ content, refusal: null }),
    cutOff: [completion({ content: '{"ok":true}' }, "length")],
    refused: [completion({ content: '{"ok":true}' }, "content_filter"), completion({ content: null, refusal: "No." })],
    limited: { status: 429, body: openAiError("rate_limit_exceeded", "Slow down") },
    overloaded: { status: 503, body: openAiError("server_error", "Overloaded") },
    spent: { status: 429, body: openAiError("insufficient_quota", "Spent") },
    badKey: (key) => ({ status: 401, body: openAiError("invalid_api_key", `Incorrect API key provided: ${key}`) })
  }
}

/** A model's API on loopback. `use` gives a workspace a path of its own, and the requests that come there. */
export const startModelServer = async () => {
  const accounts = []
  const server = createServer(async (request, response) => {
    const [, account, ...path] = request.url.split("/")
    const { script, requests } = accounts[account]
    requests.push({ path: `/${path.join("/")}`, headers: request.headers, body: await json(request) })
    const { status = 200, headers, body } = script[requests.length - 1] ?? script.at(-1)
    response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1", ...headers })
    response.end(typeof body === "string" ? body : JSON.stringify(body))
  })
  await once(server.listen(0, "127.0.0.1"), "listening")
  afterAll(() => void server.close().closeAllConnections())
  const key = "sk-test-7f3a9c1e5b2d8046"
  return {
    key,
    host: `127.0.0.1:${server.address().port}`,
    async use(api, provider, ...script) {
      const account = { script, requests: [] }
      const baseUrl = `http://127.0.0.1:${server.address().port}/${accounts.push(account) - 1}`
      await api.ai.set({ provider, model: "a-model", key, baseUrl })
      return account.requests
    }
  }
}
