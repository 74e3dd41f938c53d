import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { onTestFinished } from "vitest"

export const bot = { login: "github-actions[bot]", type: "Bot" }
const users = { "app-token": bot, "fork-token": bot, "user-token": { login: "tester", type: "User" } }

/** The part of GitHub's REST API that a comment needs, as documented, for pull request 7 of acme/shop. */
export const github = async () => {
  const state = { headSha: "a".repeat(40), comments: [], requests: [], intercept: () => undefined }
  let lastId = 0
  const add = (body, user = bot) => {
    const id = ++lastId
    state.comments.push({ id, body, user, html_url: `https://github.example/acme/shop/pull/7#issuecomment-${id}` })
    return state.comments.at(-1)
  }
  const answer = (method, url, token, input) => {
    const user = users[token]
    const forbidden = [403, { message: "Resource not accessible by integration" }]
    const path = url.pathname.replace("/repos/acme/shop", "")
    const comment = state.comments.find(({ id }) => path === `/issues/comments/${id}`)
    if (!user) return [401, { message: "Bad credentials" }]
    if (path === "/user") return user.type === "Bot" ? forbidden : [200, user]
    if (method !== "GET" && token === "fork-token") return forbidden
    if (input?.body.length > 65_536) return [422, { message: "Validation Failed" }]
    if (path === "/pulls/7") return [200, { head: { sha: state.headSha } }]
    if (path === "/issues/7/comments" && method === "POST") return [201, add(input.body, user)]
    if (path === "/issues/7/comments") {
      const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30))
      const start = size * (Number(url.searchParams.get("page") ?? 1) - 1)
      return [200, state.comments.slice(start, start + size)]
    }
    if (!comment) return [404, { message: "Not Found" }]
    if (method === "DELETE") return state.comments.splice(state.comments.indexOf(comment), 1) && [204]
    return [200, Object.assign(comment, input)]
  }
  const server = createServer(async (request, response) => {
    const { method, headers } = request
    const url = new URL(request.url, "http://localhost")
    const input = method === "POST" || method === "PATCH" ? await json(request) : undefined
    state.requests.push({ method, path: url.pathname, atMs: Date.now() })
    const usual = () => answer(method, url, headers.authorization?.replace("Bearer ", ""), input)
    const [status, body, more] = state.intercept(method, url.pathname, usual) ?? usual()
    response.writeHead(status, { "content-type": "application/json", ...more }).end(JSON.stringify(body))
  })
  await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
  const folder = mkdtempSync(join(tmpdir(), "vera-github-"))
  onTestFinished(() => {
    server.close().closeAllConnections()
    rmSync(folder, { recursive: true })
  })
  let jobs = 0

  /** The variables of one job. */
  const job = ({ runId = 1, attempt = 1, token = "app-token", headSha = state.headSha } = {}) => {
    const [event, summary] = ["event.json", "summary.md"].map((name) => join(folder, `${++jobs}-${name}`))
    writeFileSync(event, JSON.stringify({ pull_request: { number: 7, head: { sha: headSha } } }))
    writeFileSync(summary, "")
    const env = {
      GITHUB_ACTIONS: "true",
      GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`,
      GITHUB_SERVER_URL: "https://github.example",
      GITHUB_REPOSITORY: "acme/shop",
      GITHUB_RUN_ID: `${runId}`,
      GITHUB_RUN_ATTEMPT: `${attempt}`,
      GITHUB_EVENT_PATH: event,
      GITHUB_STEP_SUMMARY: summary,
      GITHUB_TOKEN: token
    }
    return { env, summary: () => readFileSync(summary, "utf8") }
  }
  return Object.assign(state, { add, job, folder })
}
