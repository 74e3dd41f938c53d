import { join } from "node:path"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { expect, onTestFinished } from "vitest"
import { bin } from "../../cli/test/app.ts"
import { scratch } from "../../cli/test/team/team.ts"

export const modern = { versionNegotiation: { mode: { pin: "2026-07-28" } } }

const open = async (transport, options) => {
  const client = new Client({ name: "test", version: "1" }, options)
  await client.connect(transport)
  onTestFinished(() => client.close())
  const [called, replies] = [new Set(), []]
  const raw = async (name, args = {}, request) => {
    called.add(name)
    const { content, isError = false } = await client.callTool({ name, arguments: args }, request)
    replies.push(content[0].text)
    return { ...JSON.parse(content[0].text), isError, image: content[1] }
  }
  /** Follows work that is still running, as a model would. */
  const ended = async (name, args) => {
    let reply = await raw(name, args)
    while (reply.status === "running") reply = await raw("wait_for_run", { runId: reply.runId })
    return reply
  }
  const call = async (name, args) => {
    const reply = await ended(name, args)
    expect(reply, `${name}: ${JSON.stringify(reply)}`).toMatchObject({ isError: false })
    return reply
  }
  const names = async () => (await client.listTools()).tools.map(({ name }) => name)
  return { client, raw, ended, call, names, called, replies }
}

export const overHttp = (server, token, options) =>
  open(
    new StreamableHTTPClientTransport(new URL("/api/mcp", server.url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } }
    }),
    options
  )

export const overStdio = (cwd, variables = {}, options, args = [bin, "mcp"]) => {
  const own = Object.entries(process.env).filter(([name]) => name === "VERA_BROWSER" || !/^(VERA|CLAUDE)_/.test(name))
  const env = { ...Object.fromEntries(own), VERA_HOME: join(scratch(), ".vera"), ...variables }
  return open(new StdioClientTransport({ command: process.execPath, args, cwd, env }), options)
}
