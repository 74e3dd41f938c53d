// A small API, and a Postman collection for it. Tests and bench/newman.mjs share them.
import { randomUUID } from "node:crypto"
import { createServer } from "node:http"
import { text } from "node:stream/consumers"

export const password = "correct-horse-9"

export const startShop = async () => {
  const tokens = new Set()
  const items = new Map()
  const requests = []
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://localhost")
    const body = await text(request)
    const { method, headers } = request
    requests.push({ method, url: request.url, headers, body })
    const send = (status, json, more) =>
      response.writeHead(status, { "content-type": "application/json", ...more }).end(JSON.stringify(json))
    const [, , kind, id] = url.pathname.split("/")
    if (kind === "echo") return send(200, { query: Object.fromEntries(url.searchParams), cookie: headers.cookie, body })
    if (kind === "page") return response.writeHead(200, { "content-type": "text/html" }).end("<h1>Shop</h1>")
    if (kind === "login") {
      if (JSON.parse(body).password !== password) return send(401, { error: "Wrong password" })
      const token = randomUUID()
      tokens.add(token)
      return send(200, { token, user: { name: "Zoë", roles: ["admin"] } }, { "set-cookie": "theme=dark; Path=/" })
    }
    if (!tokens.has(headers.authorization?.slice(7))) return send(401, { error: "Sign in" })
    if (method === "POST") {
      const item = { id: randomUUID(), ...JSON.parse(body) }
      items.set(item.id, item)
      return send(201, item, { location: `/api/items/${item.id}` })
    }
    if (!id) return send(200, { items: [...items.values()] })
    if (!items.has(id)) return send(404, { error: "No such item" })
    if (method === "DELETE") items.delete(id)
    send(200, items.get(id) ?? {})
  })
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  const close = () => server.close().closeAllConnections()
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close }
}

const item = (name, method, path, script, more) => ({
  name,
  request: { method, url: `{{baseUrl}}${path}`, ...more },
  event: [{ listen: "test", script: { exec: script.split("\n") } }]
})
const json = (raw) => ({ body: { mode: "raw", raw, options: { raw: { language: "json" } } } })

/** Eight requests. The assertions whose names start with "wrong" fail. */
const round = [
  item(
    "Log in",
    "POST",
    "/login",
    `const login = pm.response.json()
    pm.test("signed in", () => { pm.response.to.have.status(200); pm.expect(login).to.have.property("token") })
    pm.test("is an admin", () => pm.expect(login.user.roles).to.be.an("array").that.includes("admin"))
    pm.test("wrong name", () => pm.expect(login.user.name).to.eql("Zoe"))
    pm.collectionVariables.set("token", login.token)`,
    { ...json(`{"user": "zoe", "password": "${password}"}`), auth: { type: "noauth" } }
  ),
  item(
    "Create",
    "POST",
    "/items",
    `var made = JSON.parse(responseBody)
    tests["created"] = responseCode.code === 201
    tests["has an id"] = made.hasOwnProperty("id") && typeof made.id === "string"
    tests["wrong type of price"] = made.price === "5"
    tests["names it"] = responseBody.has("Tea")
    if (responseCode.code === 201) postman.setEnvironmentVariable("id", made.id)`,
    json(`{"title": "Tea {{$guid}}", "price": {{price}}}`)
  ),
  item(
    "Read",
    "GET",
    "/items/{{id}}",
    `const { id, title, price } = pm.response.json()
    pm.test("is the same", () => pm.expect(id).to.equal(pm.environment.get("id")))
    pm.test("has a title", () => pm.expect(title).to.match(/^Tea [0-9a-f-]{36}$/))
    pm.test("is cheap", () => pm.expect(price).to.be.within(1, 9))
    pm.test("wrong price", () => pm.expect(price).to.be.above(5))
    pm.test("fits", () => pm.response.to.have.jsonSchema({ type: "object", required: ["id", "title"] }))`
  ),
  item(
    "List",
    "GET",
    "/items",
    `pm.test("has one", () => pm.expect(pm.response.json().items).to.have.lengthOf(1))
    pm.test("wrong emptiness", () => pm.expect(pm.response.json().items).to.be.empty)
    pm.test("is JSON", () => pm.expect(pm.response.headers.get("Content-Type")).to.include("json"))
    pm.test("is quick", () => pm.expect(pm.response.responseTime).to.be.below(20000))`
  ),
  item("Delete", "DELETE", "/items/{{id}}", `pm.test("deleted", () => pm.response.to.be.success)`),
  item(
    "Read again",
    "GET",
    "/items/{{id}}",
    `pm.test("is gone", () => pm.expect(pm.response.code).to.be.oneOf([404, 410]))
    pm.test("wrong status", () => pm.response.to.be.ok)`
  ),
  item(
    "Echo",
    "POST",
    "/echo?q={{price}}",
    `pm.test("has the query", () => pm.expect(pm.response.json().query).to.deep.equal({ q: "5" }))
    pm.test("has the cookie", () => pm.expect(pm.response.json().cookie).to.equal("theme=dark"))
    pm.test("has the form", () => pm.expect(pm.response.json().body).to.contain("a=1"))
    pm.test("has no error", () => pm.expect(pm.response.json().error).to.be.undefined)`,
    { body: { mode: "urlencoded", urlencoded: [{ key: "a", value: "1" }] } }
  ),
  item(
    "Page",
    "GET",
    "/page",
    `pm.test("has a heading", () => pm.expect(pm.response.text()).to.include("<h1>Shop"))
    pm.test("wrong format", () => pm.expect(pm.response.json().error).to.not.exist)`
  )
]

export const shopCollection = (url, rounds = 1) => ({
  info: { name: "Shop", schema: "https://schema.getpostman.com/json/collection/v2.1.0/collection.json" },
  auth: { type: "bearer", bearer: [{ key: "token", value: "{{token}}" }] },
  variable: [
    { key: "baseUrl", value: `${url}/api` },
    { key: "price", value: "5" }
  ],
  item: Array.from({ length: rounds }, (_, index) => ({ name: `Round ${index + 1}`, item: round }))
})
