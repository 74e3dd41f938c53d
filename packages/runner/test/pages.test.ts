import { beforeAll, describe, expect, it } from "vitest"
import { config, listenOn, makeProject, marks, type Run, serveFolder, spec, unlisted } from "./project.ts"

const functions = (...names: Array<string>) =>
  `function mark(name) { return name }\n${names.map((name) => `function ${name}() { return mark("${name}") }`).join("\n")}\n`

const app = {
  "web/index.html": `<html lang="de"><title>Home</title><script src="/app.js"></script><script>window.inline = 1</script>
    <button onclick="leave()">Leave</button><input placeholder="Your name" value="typed value"><textarea>typed area</textarea>`,
  "web/app.js": `${functions("a", "b", "c", "d", "never")}
    function leave() { location.href = window.target; b() }`,
  "web/popup.html": `<script src="/popup.js"></script><p>In popup</p>`,
  "web/popup.js": `${functions("atStart", "beforeClose", "unusedInPopup")} atStart()`,
  "web/worker.js": `${functions("inWorker", "unusedInWorker")} onmessage = () => postMessage(inWorker())`,
  "web/outer.js": `const inner = new Worker("/worker.js"); inner.onmessage = (e) => postMessage(e.data); inner.postMessage(1)`,
  "web/shared.js": `${functions("inShared", "unusedInShared")} onconnect = (e) => e.ports[0].postMessage(inShared())`,
  "web/service.js": `${functions("inService", "unusedInService")} onmessage = (e) => e.source.postMessage(inService())`
}

const tests = `
const call = (page, name) => page.evaluate((name) => window[name](), name)
const other = process.env.OTHER
const open = async (page, url) => (await Promise.all([page.waitForEvent("popup"), page.evaluate((url) => void open(url), url)]))[0]
test.beforeEach(({ page }) => page.goto("/index.html"))

test("navigations", async ({ page }) => {
  await call(page, "a")
  await page.reload()
  await page.evaluate(() => { window.target = "/index.html?again" })
  await page.click("button")
  await page.waitForURL("/index.html?again")
  await page.goto(other + "/index.html")
  await call(page, "c")
  await page.goto("/redirect")
  await call(page, "d")
})
test("script that leaves the site", async ({ page }) => {
  await page.evaluate((url) => { window.target = url }, other + "/index.html")
  await page.click("button")
  await page.waitForURL(other + "/index.html")
})
test("script that leaves the process", async ({ page }) => {
  await page.evaluate(() => { window.target = "/isolated" })
  await page.click("button")
  await page.waitForURL("/isolated")
})
test("navigations that race or fail", async ({ page }) => {
  await page.evaluate(() => void addEventListener("beforeunload", () => setTimeout(() => {
    for (const end = Date.now() + 700; Date.now() < end; );
    a()
    location.href = "/index.html?late"
  }, 100), { once: true }))
  await page.goto("/index.html?slow").catch((error) => expect(error.message).not.toContain("crashed"))
  await expect(() => page.goto("/index.html")).toPass()
  await page.goto("/nothing").catch(() => {})
  await call(page, "c")
  await page.goto(other + "/popup.html")
})
test("popup", async ({ page }) => {
  await call(page, "a")
  const popup = await open(page, "/popup.html")
  await popup.waitForLoadState()
  await call(page, "b")
  await Promise.all([popup.waitForEvent("close"), popup.evaluate(() => void setTimeout(() => { beforeClose(); close() }))])
  await call(page, "c")
})
test("popup that leaves the site", async ({ page }) => {
  const popup = await open(page, "/popup.html")
  await popup.waitForLoadState()
  await popup.goto(other + "/index.html")
  await call(popup, "a")
  await call(page, "b")
  await popup.goto("/index.html")
  await call(page, "c")
  await call(popup, "d")
})
test("frames", async ({ page }) => {
  for (const src of ["/index.html?same", other + "/popup.html"])
    await page.evaluate((src) => new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { src, onload }))).then(() => {}), src)
  await call(page.frames()[1], "a")
  await call(page.frames()[2], "beforeClose")
})
test("removed frame", async ({ page }) => {
  await page.evaluate((src) => new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { src, onload }))).then(() => {}), other + "/popup.html")
  await call(page.frames()[1], "beforeClose")
  await page.evaluate(() => document.querySelector("iframe").remove())
})
test("workers", async ({ page }) => {
  await page.evaluate(async () => {
    const answer = (port) => new Promise((resume) => { port.onmessage = (e) => resume(e.data) })
    await answer(window.outer = new Worker("/outer.js"))
    await answer((window.shared = new SharedWorker("/shared.js")).port)
    await navigator.serviceWorker.register("/service.js")
    ;(await navigator.serviceWorker.ready).active.postMessage(1)
    await answer(navigator.serviceWorker)
  })
})
test("terminated worker", async ({ page }) => {
  await page.evaluate(() => new Promise((resume) => {
    const worker = new Worker("/worker.js")
    worker.onmessage = () => resume(worker.terminate())
    worker.postMessage(1)
  }))
})
test("contexts", async ({ page, browser, playwright, baseURL }, info) => {
  await call(page, "a")
  await page.close()
  const extra = await browser.newPage()
  await extra.goto(baseURL + "/index.html")
  await call(extra, "b")
  await extra.close()
  const persistent = await playwright.chromium.launchPersistentContext(info.outputPath("profile"))
  await persistent.pages()[0].goto(baseURL + "/index.html")
  await call(persistent.pages()[0], "c")
  await persistent.close()
})
test("dialogs", async ({ page }) => {
  const dialogs = []
  page.on("dialog", (dialog) => { dialogs.push(dialog.type()); dialog.accept() })
  await page.click("input")
  await page.reload()
  await page.evaluate(() => { debugger; alert("hi"); addEventListener("beforeunload", (e) => { a(); e.preventDefault() }) })
  await page.click("input")
  await page.goto(other + "/popup.html")
  expect(dialogs).toEqual(["alert", "beforeunload"])
})
test("own coverage", async ({ page }) => {
  await page.coverage.startJSCoverage()
  await call(page, "a")
  const entry = (await page.coverage.stopJSCoverage()).find((it) => it.url.endsWith("/app.js"))
  expect(entry.functions.find((it) => it.functionName === "a").ranges[0].count).toBe(1)
})
test("crash", async ({ page }) => {
  await Promise.all([page.waitForEvent("crash"), page.goto("chrome://crash").catch(() => {})])
})
test("document", async ({ page }) => {
  await page.evaluate(() => {
    document.body.className = "brief"
    document.body.className = "stays"
    const toast = Object.assign(document.createElement("ASIDE"), { id: "toast", innerHTML: "<em> Saved </em>" })
    document.body.append(toast)
    toast.remove()
    document.body.append(document.createElement("section"))
  })
  await page.evaluate(() => { document.querySelector("section").attachShadow({ mode: "open" }).innerHTML = "<b class=deep hidden>Inside</b>" })
  await page.fill("input", "filled value")
})
test("requests", async ({ page, request, baseURL }) => {
  await page.evaluate(() => fetch("/api/reset/9f8a7b6c5d4e3f2a1b0c?token=hush", { method: "POST" }))
  await page.evaluate(() => new Promise((onclose) => Object.assign(new WebSocket("ws://" + location.host + "/live"), { onclose })).then(() => {}))
  await request.put("/api/from-context")
  await fetch(baseURL + "/api/from-test?x=1")
  require("fs").readFileSync("data/read.json")
  await page.setContent("<input type=file>")
  await page.setInputFiles("input", "data/upload.txt")
})`

describe("what a test ran in the browser", () => {
  let run: Run
  let origin: string
  beforeAll(async () => {
    const project = makeProject({
      ...app,
      "pages.spec.js": spec(tests),
      "data/read.json": "{}",
      "data/upload.txt": "x"
    })
    const serve = serveFolder(`${project.root}/web`)
    const { port } = await listenOn((request, response) => {
      if (request.url === "/isolated") response.setHeader("cross-origin-opener-policy", "same-origin")
      if (request.url === "/isolated") response.setHeader("cross-origin-embedder-policy", "require-corp")
      if (request.url === "/redirect") response.writeHead(302, { location: "/index.html" }).end()
      else if (request.url === "/nothing") response.writeHead(204).end()
      else setTimeout(() => serve(request, response), request.url.endsWith("slow") ? 400 : 0)
    })
    origin = `http://localhost:${port}`
    const use = { baseURL: origin, launchOptions: { args: ["--site-per-process"] } }
    project.write({ "playwright.config.js": config({ use }) })
    run = await project.run({ suite: unlisted, environment: { variables: { OTHER: `http://127.0.0.1:${port}` } } })
  })

  it.each([
    ["navigations", ["a", "b", "c", "d"]],
    ["popup that leaves the site", ["a", "atStart", "b", "c", "d"]],
    ["frames", ["a", "atStart", "beforeClose"]],
    ["workers", ["inService", "inShared", "inWorker"]],
    ["contexts", ["a", "b", "c"]],
    ["dialogs", ["a", "atStart"]]
  ])("is exact across %s", (title, expected) => {
    expect(marks(run.recording(title))).toEqual(expected)
    expect(run.recording(title).browser.gaps).toEqual([])
  })

  // Its last counts race with the navigation. When they are late, all of the page's code is credited.
  it.each(["site", "process"])("includes what a script ran after it sent the page to another %s", (place) => {
    const recording = run.recording(`script that leaves the ${place}`)
    expect(marks(recording)).toContain("b")
    expect(recording.browser.gaps).toEqual([])
  })

  it("survives a script that navigates while the test does, and is exact after a navigation that fails", () => {
    const recording = run.recording("navigations that race or fail")
    expect(marks(recording)).toEqual(expect.arrayContaining(["atStart", "c"]))
    expect(marks(recording)).not.toContain("never")
    expect(recording.browser.gaps).toEqual([])
  })

  // The same holds for a popup that closes itself, and its opener's counts stay exact.
  it("includes what a popup ran before it closed itself", () => {
    const recording = run.recording("popup")
    expect(marks(recording)).toEqual(expect.arrayContaining(["a", "atStart", "b", "beforeClose", "c"]))
    expect(marks(recording)).not.toContain("d")
    expect(recording.browser.gaps).toEqual([])
  })

  it("includes the code of a worker or frame that vanished", () => {
    expect(marks(run.recording("terminated worker"))).toContain("inWorker")
    expect(marks(run.recording("removed frame"))).toContain("beforeClose")
  })

  it.each(["crash", "own coverage"])("is blind after %s", (title) => {
    expect(run.recording(title).browser.gaps).toContainEqual({ kind: "lost-page", subject: `${origin}/index.html` })
  })

  it("includes classes and texts that showed only briefly or in a shadow root, and no input", () => {
    const { styleHooks, texts, languages } = run.recording("document")
    const hooks = [".brief", ".stays", "aside", "em", "#toast", ".deep", "[hidden]", "html"]
    expect(styleHooks).toEqual({ seen: expect.arrayContaining(hooks), gaps: [] })
    expect([...texts.seen].sort()).toEqual(["Home", "Inside", "Leave", "Saved", "Your name"])
    expect(run.recording("popup").texts.seen).toContain("In popup")
    expect(languages).toEqual(expect.arrayContaining(["de", "en-US"]))
  })

  it("includes requests from every sender without queries or tokens, and files read as data", () => {
    const { requests, reads, server } = run.recording("requests")
    expect(requests.seen.map(({ method, path }) => `${method} ${path}`).sort()).toEqual([
      "GET /api/from-test",
      "GET /app.js",
      "GET /index.html",
      "GET /live",
      "POST /api/reset/*",
      "PUT /api/from-context"
    ])
    expect([...reads].sort()).toEqual(["data/read.json", "data/upload.txt"])
    expect(server.gaps).toEqual([{ kind: "unrecorded-server", subject: origin }])
    expect(run.of("Reached").map(({ url }) => url)).toContain(origin)
  })
})

it("credits a test with what it inherits, and with nothing of its neighbours", async () => {
  const names = ["global", "setup", "deep", "worker", "fixture", "all", "each", "one", "two", "shared1", "shared2"]
  const visit = `const visit = async (browser, name) => {
    const page = await browser.newPage()
    await page.goto(process.env.APP + "/index.html")
    await page.evaluate(name + "()")
    await page.close()
  }`
  const project = makeProject({
    "index.html": `<script src="/app.js"></script>`,
    "app.js": functions(...names),
    "seed.txt": "",
    "global.js": `${visit}
      module.exports = async () => {
        require("fs").readFileSync("seed.txt")
        const browser = await require("@playwright/test").chromium.launch()
        await visit(browser, "global")
        await browser.close()
      }`,
    "deep.setup.js": spec(`${visit}\ntest("deep", ({ browser }) => visit(browser, "deep"))`),
    "near.setup.js": spec(`${visit}\ntest("setup", ({ browser }) => visit(browser, "setup"))`),
    "main.spec.js": spec(`${visit}
      const it = test.extend({
        account: [async ({ browser }, use) => use(await visit(browser, "worker")), { scope: "worker" }],
        own: async ({ browser }, use) => use(await visit(browser, "fixture"))
      })
      it.describe("group", () => {
        it.beforeAll("titled", ({ browser }) => visit(browser, "all"))
        it.describe("inner", () => {
          it.beforeEach(({ browser }) => visit(browser, "each"))
          it("first", ({ browser, own, account }) => visit(browser, "one"))
        })
        it("second", ({ browser, account }) => visit(browser, "two"))
      })
      it.describe.serial("one page", () => {
        let page
        it("opens", async ({ browser }) => {
          page = await browser.newPage()
          await page.goto(process.env.APP + "/index.html")
          await page.evaluate("shared1()")
        })
        it("goes on", async () => { await page.evaluate("shared2()"); await page.close() })
      })
      it("last", () => {})`),
    "reuse.js": spec(`for (const name of ["one", "two"]) test("reuses " + name, async ({ page }) => {
      await page.goto(process.env.APP + "/index.html")
      await page.evaluate(name + "()")
    })`),
    "playwright.config.js": config({
      globalSetup: "./global.js",
      projects: [
        { name: "deep", testMatch: "deep.setup.js" },
        { name: "near", testMatch: "near.setup.js", dependencies: ["deep"] },
        { name: "main", dependencies: ["near"] },
        { name: "reuse", testMatch: "reuse.js", use: { reuseContext: true } }
      ]
    })
  })
  const { port } = await listenOn(serveFolder(project.root))
  const run = await project.run({ environment: { variables: { APP: `http://localhost:${port}` } } })
  const inherited = (...own: Array<string>) => [...own, "global", "setup", "deep", "worker"].sort()

  expect(marks(run.recording("deep"))).toEqual(["deep", "global"])
  expect(marks(run.recording("first"))).toEqual(inherited("all", "each", "fixture", "one"))
  expect(marks(run.recording("second"))).toEqual(inherited("all", "two"))
  expect(marks(run.recording("opens"))).toContain("shared1")
  expect(marks(run.recording("goes on"))).toEqual(inherited("shared1", "shared2"))
  expect(marks(run.recording("last"))).toEqual(inherited())
  expect(marks(run.recording("reuses one"))).toEqual(["global", "one"])
  expect(marks(run.recording("reuses two"))).toEqual(["global", "two"])
  expect(run.recording("last").reads).toEqual(["seed.txt"])
})
