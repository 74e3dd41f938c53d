import { mkdtempSync, rmSync } from "node:fs"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { onTestFinished, vi } from "vitest"
import { repository } from "../../../impact/test/repository.ts"
import { veraIn } from "../app.ts"

export const scratch = () => {
  const folder = mkdtempSync(join(tmpdir(), "vera-team-"))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A site on loopback, until the test ends. `requests` has the path and headers of each. */
export const site = async (respond) => {
  const requests = []
  const server = createServer((request, response) => {
    requests.push({ path: request.url, ...request.headers })
    respond(request, response)
  })
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/** `/ok` answers 200, `/hang` not at all, and any other path 500. */
export const app = () =>
  site(({ url }, response) => url === "/hang" || response.writeHead(url === "/ok" ? 200 : 500).end())

export const calls = (name, path, more = {}) => ({ name, steps: [{ action: "http", url: path }], ...more })

/** Somebody's machine: a home of its own, and none of this one's variables. */
export const machine = (variables = {}) => {
  const home = scratch()
  const unset = Object.fromEntries(
    ["API_URL", "MCP_URL", "PROJECT_ID", "TOKEN", "AGENT_TOKEN"].map((it) => [`VERA_${it}`, ""])
  )
  const vera = (cwd, args, env = {}) => {
    const running = veraIn(cwd, args.split(" "), {
      ...unset,
      VERA_HOME: join(home, ".vera"),
      CLAUDE_CONFIG_DIR: home,
      ...variables,
      ...env
    })
    let output = ""
    for (const stream of [running.child.stdout, running.child.stderr]) stream.on("data", (text) => (output += text))
    onTestFinished(() => void running.child.kill("SIGKILL"))
    const shows = (text) =>
      vi.waitUntil(
        () => output.includes(text) || (running.child.exitCode !== null && Promise.reject(new Error(output))),
        { timeout: 100_000 }
      )
    return Object.assign(running, { shows })
  }
  return { home, vera }
}

/** A workspace of its own, and a repository whose commands reach it as a CI job's do. */
export const connected = async (server, files = {}) => {
  const workspace = await server.workspace()
  const { token, agentToken, projectId } = workspace
  const job = machine({
    VERA_API_URL: server.url,
    VERA_PROJECT_ID: projectId,
    VERA_TOKEN: token,
    VERA_AGENT_TOKEN: agentToken
  })
  const repo = repository(files)
  return { ...workspace, repo, job, vera: (args, env) => job.vera(repo.root, args, env) }
}
