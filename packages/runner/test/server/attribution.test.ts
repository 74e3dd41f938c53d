import { beforeAll, describe, expect, it } from "vitest"
import { config, freePort, listenOn, makeProject, type Run, spec, unlisted } from "../project.ts"
import { marked, serverMarks } from "./serverMarks.ts"

const server = `const fs = require("fs"), http = require("http"), net = require("net"), crypto = require("crypto")
const { Worker } = require("worker_threads"), { execFileSync } = require("child_process")
globalThis.mark = () => {}
${["boot", "page", "first", "second", "never", "job", "aborted", "message", "pooled", "hooked"].map((name) => marked(name)).join("")}
const settings = boot() + fs.readFileSync("settings.txt")
const view = require("./views.js"), rates = require("./rates.js")

const jobs = [], done = []
setInterval(() => jobs.length > 0 && jobs.pop() && done.push(job()), 200)
let connection, onAnswer
const database = net.createServer((socket) => socket.pipe(socket)).listen(0, "127.0.0.1")
const query = (callback) => {
  connection ??= net.connect(database.address().port, "127.0.0.1").on("data", () => onAnswer())
  onAnswer = callback
  connection.write("?")
}

const routes = {
  "/": (_, response) => response.writeHead(200, ["content-type", "text/html", "x-a", "1", "x-a", "2"]).end(page()),
  "/first": (_, response) => response.end(first()),
  "/second": (_, response) => response.end(second() + response.getHeaderNames().length),
  "/hooked": (_, response) => response.end(hooked()),
  "/enqueue": (_, response) => response.end(String(jobs.push(1))),
  "/done": (_, response) => response.end(done.join()),
  "/abort": (_, response) => response.on("close", () => done.push(aborted())) && done.push("arrived"),
  "/connect": (_, response) => query(() => response.end()),
  "/pooled": (_, response) => query(() => response.end(pooled())),
  "/lazy": (_, response) => response.end(require("./lazy-user.js")()),
  "/view/a": (_, response) => response.end(view()),
  "/view/b": (_, response) => response.end(view()),
  "/logo.svg": (request, response) =>
    request.headers["if-none-match"] ? response.writeHead(304).end() : fs.createReadStream("logo.svg").pipe(response),
  "/rates/a": async (_, response) => response.end(await rates()),
  "/rates/b": async (_, response) => response.end(await rates()),
  "/list": (_, response) => response.end(fs.readdirSync("posts").join()),
  "/thread": (_, response) => new Worker("./thread.js").on("exit", () => response.end()),
  "/bare-child": (_, response) => response.end(execFileSync(process.execPath, ["child.js"], { env: {} })),
  "/forward": async (_, response) => {
    await fetch(process.env.ELSEWHERE)
    const headers = ["Host", new URL(process.env.ELSEWHERE).host]
    http.get(process.env.ELSEWHERE, { headers }, (answer) => answer.pipe(response))
  },
  "/unmapped": (_, response) => response.end(require("./dist/built.js")())
}
http
  .createServer((request, response) => (routes[request.url] ?? (() => response.end()))(request, response))
  .on("upgrade", (request, socket) => {
    const key = request.headers["sec-websocket-key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    const accept = crypto.createHash("sha1").update(key).digest("base64")
    socket.write("HTTP/1.1 101 OK\\r\\nUpgrade: websocket\\r\\nConnection: Upgrade\\r\\nSec-WebSocket-Accept: " + accept + "\\r\\n\\r\\n")
    socket.on("error", () => {}).once("data", () => socket.write(Buffer.from([0x81, 1, message().length])))
  })
  .listen(process.env.PORT, "127.0.0.1")`

const gets = (title: string, path: string) =>
  `test("${title}", async ({ request }) => { await expect(await request.get("${path}")).toBeOK() })\n`

// Tests that break something for all later ones come last.
const tests = `const done = async (request) => (await request.get("/done")).text()
test("first", async ({ page }) => {
  expect((await (await page.goto("/")).headersArray()).filter((it) => it.name === "x-a")).toHaveLength(2)
  await page.evaluate(() => fetch("/first"))
})
test("second", async ({ baseURL }) => expect(await (await fetch(baseURL + "/second")).text()).toBe("second0"))
test("fulfilled", async ({ page }) => {
  await page.route("**/fake", (route) => route.fulfill({ body: "fake", contentType: "text/html" }))
  await page.goto("/fake")
})
test.describe(() => {
  test.beforeAll(({ request }) => request.get("/hooked"))
  test("hook 1", () => {})
  test("hook 2", () => {})
})
test("abort", async ({ page, request }) => {
  await page.goto("/")
  await page.evaluate(() => { window.it = new AbortController(); fetch("/abort", it).catch(() => {}) })
  await expect.poll(() => done(request)).toContain("arrived")
  await page.evaluate(() => it.abort())
  await expect.poll(() => done(request)).toContain("aborted")
})
test("socket", async ({ page }) => {
  await page.goto("/")
  await page.evaluate(() => new Promise((resume) => {
    const socket = Object.assign(new WebSocket("ws://" + location.host), { onopen: () => socket.send("hi"), onmessage: () => resume() })
  }))
})
${gets("connect", "/connect")}${gets("pooled", "/pooled")}${gets("view a", "/view/a")}${gets("view b", "/view/b")}
${gets("logo", "/logo.svg")}${gets("rates a", "/rates/a")}${gets("rates b", "/rates/b")}${gets("list", "/list")}${gets("thread", "/thread")}
test("logo again", async ({ request }) => {
  expect((await request.get("/logo.svg", { headers: { "if-none-match": "1" } })).status()).toBe(304)
})
${gets("lazy 1", "/lazy")}${gets("lazy 2", "/lazy")}
test("queue", async ({ request }) => {
  await request.get("/enqueue")
  await expect.poll(() => done(request)).toContain("job")
})
test("elsewhere", ({ page }) => page.goto(process.env.ELSEWHERE))
${gets("forward", "/forward")}${gets("bare child", "/bare-child")}${gets("unmapped", "/unmapped")}`

const project = makeProject({
  "server.js": server,
  "seed.js": `const mark = () => {}\n${marked("seed")}${marked("unseed")}seed()`,
  "thread.js": `const mark = () => {}\n${marked("thread")}thread()`,
  "child.js": "",
  "lazy-user.js": `const { table } = require("./lazy.js")\nmodule.exports = () => table`,
  "lazy.js": `${marked("buildTable")}${marked("unusedLazily")}exports.table = buildTable()`,
  "views.js": `let layout\nmodule.exports = () => (layout ??= require("fs").readFileSync("layout.html"))`,
  "dist/built.js": `module.exports = function () { return "built" }`,
  "rates.js": `let all\nmodule.exports = () => (all ??= require("stream/consumers").text(require("fs").createReadStream("rates.csv")))`,
  "rates.csv": "1",
  "layout.html": "<main>",
  "logo.svg": "<svg/>",
  "posts/one.md": "",
  "settings.txt": "",
  "app.spec.js": spec(tests)
})

describe("a Node server that Playwright starts", () => {
  let run: Run
  let elsewhere: string
  const ran = (title: string) => serverMarks(project.root, run.recording(title))
  const gaps = (title: string) => run.recording(title).server.gaps

  beforeAll(async () => {
    const port = await freePort()
    elsewhere = `http://127.0.0.1:${(await listenOn((_, response) => response.end("elsewhere"))).port}`
    const webServer = { command: "node seed.js && node server.js", port, env: { PORT: `${port}` } }
    project.write({ "playwright.config.js": config({ webServer, use: { baseURL: `http://127.0.0.1:${port}` } }) })
    run = await project.run({ suite: unlisted, environment: { variables: { ELSEWHERE: elsewhere } } })
  })

  it("credits a handler to the test that requested it, and start-up to all", () => {
    expect(ran("first")).toEqual(expect.arrayContaining(["boot", "seed", "page", "first"]))
    expect(ran("second")).toEqual(expect.arrayContaining(["boot", "seed", "second"]))
    expect(ran("first")).not.toContain("pooled")
    expect(ran("pooled")).not.toContain("first")
    for (const title of Object.keys(run.outcomes))
      for (const name of ["never", "unseed", "unusedLazily"]) expect(ran(title)).not.toContain(name)
  })

  it("credits a hook's requests to every test under it", () => {
    for (const title of ["hook 1", "hook 2"]) expect(ran(title)).toContain("hooked")
  })

  it.each([
    ["queue", "job"],
    ["abort", "aborted"],
    ["socket", "message"],
    ["pooled", "pooled"],
    ["thread", "thread"]
  ])("credits work that no response accounts for: %s", (title, name) => {
    expect(ran(title)).toContain(name)
    expect(gaps(title)).toEqual([])
  })

  it("credits a late module's top level to each test that uses a module importing it", () => {
    for (const title of ["lazy 1", "lazy 2"]) {
      expect(ran(title)).toContain("buildTable")
      expect(run.recording(title).server.loaded.map(({ path }) => path)).toContain("lazy.js")
    }
    expect(ran("first")).not.toContain("buildTable")
  })

  it("credits the files that it reads, also when a later test gets them from a cache", () => {
    expect(run.recording("first").reads).toEqual(["settings.txt"])
    for (const title of ["view a", "view b"]) expect(run.recording(title).reads).toContain("layout.html")
    for (const title of ["logo", "logo again"]) expect(run.recording(title).reads).toContain("logo.svg")
    for (const title of ["rates a", "rates b"]) expect(run.recording(title).reads).toContain("rates.csv")
    expect(run.recording("list").reads).toContain("posts/")
  })

  it("has a gap where something unrecorded answered, and none for a fulfilled route", () => {
    for (const title of ["elsewhere", "forward"])
      expect(gaps(title)).toContainEqual({ kind: "unrecorded-server", subject: elsewhere })
    expect(gaps("forward")).not.toContainEqual({ kind: "unrecorded-server", subject: "http://127.0.0.1" })
    expect(gaps("bare child")).toContainEqual({ kind: "unrecorded-server", subject: "child.js" })
    expect(gaps("unmapped")).toContainEqual({ kind: "no-source-map", subject: "dist/built.js" })
    for (const title of ["first", "second", "fulfilled"]) expect(gaps(title)).toEqual([])
  })
})

it("credits a test whose work ran in the callback of another worker's request", async () => {
  const port = await freePort()
  const parallel = makeProject({
    "server.js": `const mark = () => {}\n${marked("handedOver")}
let waiting
require("http").createServer((request, response) => {
  if (request.url === "/wait") waiting = () => response.end(handedOver())
  else if (!waiting) response.writeHead(404).end()
  else response.end(waiting() && "")
}).listen(${port}, "127.0.0.1")`,
    "playwright.config.js": config({
      workers: 2,
      fullyParallel: true,
      webServer: { command: "node server.js", port },
      use: { baseURL: `http://127.0.0.1:${port}` }
    }),
    "app.spec.js": spec(`${gets("waits", "/wait")}
test("releases", ({ request }) => expect.poll(async () => (await request.get("/release")).ok(), { timeout: 25000 }).toBe(true))`)
  })
  const run = await parallel.run({ suite: unlisted })
  expect(serverMarks(parallel.root, run.recording("waits"))).toEqual(["handedOver"])
})
