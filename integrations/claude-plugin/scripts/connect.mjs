// Gives Claude Code one Vera server wherever it runs: the checkout's own `vera-agent mcp`, which reaches localhost, or
// else the one at VERA_MCP_URL. A plugin is installed without packages, so this needs none, and it downloads none.
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { pathToFileURL } from "node:url"

const findAgent = (folder) => {
  const script = join(folder, "node_modules", "vera-agent", "bin", "vera-agent.js")
  if (existsSync(script)) return script
  return folder === dirname(folder) ? undefined : findAgent(dirname(folder))
}

const endpointOf = (address) => {
  if (!address) throw new Error("Install vera-agent in this project, or set VERA_MCP_URL and VERA_TOKEN.")
  const url = URL.canParse(address) ? new URL(address) : undefined
  const staysHere = url?.protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)
  if (!url || url.username || url.password || !(url.protocol === "https:" || staysHere))
    throw new Error("VERA_MCP_URL must be like https://vera.example.com/api/mcp. Only localhost may use http://.")
  url.pathname = url.pathname.replace(/(\/api\/mcp)?\/*$/, "/api/mcp")
  return url
}

/** Posts one message. The server keeps no session, and sends nothing but the answer. */
const post = async (message, signal) => {
  const token = process.env.VERA_TOKEN?.trim() ?? ""
  // The error of a header that cannot be sent would repeat the token.
  if (!/^[!-~]*$/.test(token)) throw new Error("VERA_TOKEN holds a character that no token has.")
  const version = message.params?._meta?.["io.modelcontextprotocol/protocolVersion"]
  const response = await fetch(endpointOf(process.env.VERA_MCP_URL?.trim()), {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...(version && { "mcp-protocol-version": version, "mcp-method": message.method }),
      ...(version && message.params.name && { "mcp-name": message.params.name })
    },
    body: JSON.stringify(message),
    redirect: "manual",
    signal
  })
  const text = await response.text()
  const body = /(?:^|\n)data: ([^\r\n]+)/.exec(text)?.[1] ?? text
  const answer = body.startsWith("{") ? JSON.parse(body) : {}
  if (answer.jsonrpc) return answer
  throw new Error(answer.code ? `${answer.code}: ${answer.message}` : `VERA_MCP_URL answers ${response.status}.`)
}

const relay = async () => {
  const pending = new Map()
  const answer = async (message) => {
    const { id, method, params } = message
    if (method === "notifications/cancelled") pending.get(params?.requestId)?.abort()
    if (id === undefined || method === undefined) return
    const controller = new AbortController()
    pending.set(id, controller)
    const reply = await post(message, controller.signal).catch(({ message, cause }) => ({
      error: { code: -32000, message: cause ? `No Vera server answered at VERA_MCP_URL: ${cause.message}` : message }
    }))
    pending.delete(id)
    if (!controller.signal.aborted) console.log(JSON.stringify({ ...reply, jsonrpc: "2.0", id }))
  }
  // Only a line feed ends a message. `readline` also ends one at U+2028, which a JSON string may hold.
  let rest = ""
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = (rest + chunk).split("\n")
    rest = lines.pop()
    for (const line of lines) if (line.trim()) void answer(JSON.parse(line))
  }
  for (const controller of pending.values()) controller.abort()
}

const project = process.env.CLAUDE_PROJECT_DIR || process.cwd()
const agent = findAgent(project)
if (agent) {
  process.argv.splice(1, Infinity, agent, "mcp", "--dir", project)
  await import(pathToFileURL(agent))
} else await relay()
