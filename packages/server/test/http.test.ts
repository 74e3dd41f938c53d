import { once } from "node:events"
import { request } from "node:http"
import { validate } from "@readme/openapi-parser"
import { allRoutes, createApiClient } from "@vera/sdk/api"
import { describe, expect, it } from "vitest"
import { downloadResponse } from "../src/http/respond.ts"
import { browserAt, outcomeOf, useServer } from "./testServer.ts"

describe("a server behind a proxy", () => {
  const server = useServer("embedded", {
    publicUrl: "https://vera.example.com/",
    metricsToken: "scrape",
    trustedProxies: 1
  })
  const send = async (method, path, body, headers = {}) => {
    const { token } = await server.workspace()
    const response = await fetch(server.url + path, {
      method,
      body,
      duplex: "half",
      headers: { authorization: `Bearer ${token}`, ...headers }
    })
    return { status: response.status, ...(await response.json()) }
  }

  it("describes every route in a valid OpenAPI document", async () => {
    const document = await (await fetch(`${server.url}/api/v1/openapi.json`)).json()
    const operations = Object.values(document.paths).flatMap((path) => Object.values(path).map((it) => it.operationId))
    expect(operations.sort()).toEqual(allRoutes.map(({ name }) => name).sort())
    expect(await validate(document, { resolve: { external: false } })).toMatchObject({ valid: true })
  })

  it.each([
    ["an unknown route", "GET", "/api/v1/nothing", undefined, 404, "route_not_found"],
    ["an unknown method", "PUT", "/api/v1/projects", "{}", 404, "route_not_found"],
    ["a broken escape", "GET", "/api/v1/projects/%E0%A4%A", undefined, 404, "route_not_found"],
    ["an id that is none", "GET", "/api/v1/projects/7", undefined, 404, "not_found"],
    ["broken JSON", "POST", "/api/v1/projects", "{", 400, "invalid_request"],
    [
      "bytes that are no UTF-8",
      "POST",
      "/api/v1/projects",
      Buffer.from('{"name":"\xff"}', "latin1"),
      400,
      "invalid_request"
    ],
    ["a misspelt field", "POST", "/api/v1/projects", '{"name":"a","descripton":""}', 400, "invalid_request"],
    ["a misspelt parameter", "GET", "/api/v1/projects?limt=1", undefined, 400, "invalid_request"],
    ["a cursor of one's own", "GET", "/api/v1/projects?cursor=abc", undefined, 400, "invalid_request"],
    [
      "endless nesting",
      "POST",
      "/api/v1/projects",
      `{"name":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
      400,
      "invalid_request"
    ],
    ["a large body", "POST", "/api/v1/projects", " ".repeat(3e6), 413, "body_too_large"],
    [
      "a large body of no stated size",
      "POST",
      "/api/v1/projects",
      new Blob([" ".repeat(3e6)]).stream(),
      413,
      "body_too_large"
    ],
    ["huge headers", "GET", `/api/v1/projects?${"a".repeat(20_000)}`, undefined, 431, "headers_too_large"]
  ])("answers %s with a code", async (_, method, path, body, status, code) => {
    expect(await send(method, path, body)).toMatchObject({ status, code, message: expect.any(String) })
  })

  it("takes a body with a byte order mark, and names the right word for a wrong action", async () => {
    expect(await send("POST", "/api/v1/projects", '\ufeff{"name":"Ünï"}')).toMatchObject({ name: "Ünï" })
    const body = JSON.stringify({ definition: { name: "x", steps: [{ action: "clik", target: { text: "a" } }] } })
    const { projectId } = await server.workspace()
    expect(await send("POST", `/api/v1/projects/${projectId}/tests`, body)).toMatchObject({
      code: "steps_invalid",
      message: expect.stringContaining('"click"')
    })
  })

  it("says what a number must be", async () => {
    expect((await send("GET", "/api/v1/projects?limit=0")).message).toBe("limit: must be a whole number from 1 to 200.")
  })

  it("refuses an oversized upload before a byte of it is sent", async () => {
    const { token, projectId } = await server.workspace()
    const headers = { authorization: `Bearer ${token}`, "content-length": 2 ** 30 }
    const upload = request(`${server.url}/api/v1/projects/${projectId}/map`, { method: "PUT", headers })
    upload.flushHeaders()
    const [response] = await once(upload, "response")
    upload.destroy()
    expect(response.statusCode).toBe(413)
  })

  it("serves health to all, and metrics only with their token", async () => {
    const get = (path, token) => fetch(server.url + path, { headers: { authorization: `Bearer ${token}` } })
    expect([(await get("/healthz")).status, (await get("/readyz")).status, (await get("/metrics")).status]).toEqual([
      200, 200, 401
    ])
    expect(await (await get("/metrics", "scrape")).text()).toMatch(
      /vera_http_request_duration_seconds_count\{route="projects.create"/
    )
  })

  it("makes links with its public address, and its cookie secure", async () => {
    const { userId, jar } = await server.platformAdmin()
    const { api } = browserAt(server.url, undefined, `__Host-${jar.cookie}`)
    const [page, link] = (await api.admin.resetPassword({ userId })).url.split("#")
    expect(page).toBe("https://vera.example.com/password-reset")
    const browser = browserAt(server.url)
    await browser.api.account.resetPassword({ link, password: "a long password" })
    expect(browser.jar.lastSet).toMatch(/^__Host-vera_session=.*Secure/)
  })

  it("tells a client that its address is not a Vera server's", async () => {
    const stray = createApiClient({ url: server.url, fetch: async () => new Response("<html>", { status: 502 }) })
    expect(await outcomeOf(stray.projects.list())).toBe("server_unreachable")
  })
})

it("lets no download run as a page, and answers ranges", () => {
  const page = new File(["<script>1</script>"], 'a"\r\n.html', { type: "text/html" })
  expect(downloadResponse(page, undefined).headers).toMatchObject({
    "content-disposition": 'attachment; filename="a_.html"',
    "content-security-policy": expect.stringMatching(/^sandbox;/)
  })
  const ranges = ["bytes=1-6", "bytes=10-", "bytes=-4", "bytes=99-"].map(
    (it) => downloadResponse(page, it).headers["content-range"]
  )
  expect(ranges).toEqual(["bytes 1-6/18", "bytes 10-17/18", "bytes 14-17/18", "bytes */18"])
})
