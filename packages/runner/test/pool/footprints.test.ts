import { join } from "node:path"
import type { Environment, Recording } from "@vera/core"
import type { Role, Step, StepTest, Vault } from "@vera/core/steps"
import { StepExecutor } from "@vera/runner"
import * as Effect from "effect/Effect"
import { beforeAll, describe, expect, test } from "vitest"
import { freePort, listenOn, makeProject, marks, observe, type Run, serveFolder } from "../project.ts"

const project = makeProject({
  "public/index.html": `<script>window.inline = 1</script><script src="/app.js"></script><h1 class="title">Home</h1><input type="file">`,
  "public/second.html": `<script src="/app.js"></script><script type="module" src="/module.js"></script><h1>Second</h1>`,
  "public/app.js": `\uFEFF// Café
const mark = () => {}
function always() {
  mark("always")
}
function add() {
  mark("add")
}
function remove() {
  mark("remove")
}
function logIn() {
  mark("logIn")
  document.cookie = "session=member"
}
function leave(url) {
  location.href = url
  afterLeaving()
}
function afterLeaving() {
  mark("afterLeaving")
}
class Cart {
  items = (() => {
    mark("field")
  })()
}
always()`,
  "public/module.js": `export function lazy() {\n  mark("lazy")\n}\nlazy()`,
  "public/worker.js": `const mark = () => {}\nonmessage = () => {\n  mark("worker")\n  postMessage(1)\n}`,
  "tests/photo.txt": "a photo",
  "server.cjs": `const { existsSync, readFileSync } = require("fs")
const mark = () => {}
function price() {
  mark("price")
  return "12"
}
function page(url) {
  mark("page")
  const file = "public" + (url === "/" ? "/index.html" : url)
  return existsSync(file) ? readFileSync(file) : ""
}
require("http").createServer(({ url }, response) => {
  response.setHeader("content-type", url.endsWith(".js") ? "text/javascript; charset=utf-8" : "text/html")
  response.end(url === "/price" ? price() : page(url))
}).listen(process.env.PORT, "127.0.0.1")`
})

const goto = (url = "/index.html"): Step => ({ action: "goto", url })
const call = (code: string): Step => ({ action: "script", code })
const leaveFor = (url: string): Array<Step> => [
  call(`setTimeout(() => leave("${url}"))`),
  { action: "expect", target: { css: "h1" }, text: "Second", timeoutMs: 20_000 }
]

const memoryVault = (...given: Array<Role>): Vault["Type"] => {
  const roles = new Map(given.map((role) => [role.name, role]))
  return {
    roles: Effect.succeed([]),
    role: (name) => Effect.sync(() => roles.get(name)),
    saveRole: (role) => Effect.sync(() => void roles.set(role.name, role)),
    removeRole: () => Effect.succeed(false),
    secrets: () => Effect.succeed({})
  }
}

const run = async (tests: ReadonlyArray<StepTest>, environment: Environment, given: object = {}) => {
  const { root } = project
  const jobs = new Map(
    tests.map((test) => [
      test.name,
      { job: { test, environment, evidence: "never" as const }, folder: join(root, "tests") }
    ])
  )
  const cases = tests.map(({ name }) => ({
    id: name,
    kind: "steps" as const,
    file: "",
    titlePath: [name] as const,
    line: 1,
    tags: [],
    projects: [""]
  }))
  const suite = { config: ".vera/tests", projects: [], globalFiles: [], tests: cases }
  const steps = { jobs, vault: memoryVault(), artifactsDir: root, workers: 1, ...given }
  return Effect.runPromise(Effect.provide(observe(await project.job({ suite, environment, steps })), StepExecutor))
}

let [baseUrl, elsewhere] = ["", ""]
beforeAll(async () => {
  const serve = serveFolder(join(project.root, "public"))
  const { port } = await listenOn((request, response) => {
    if (request.url?.endsWith("?apart")) response.setHeader("cross-origin-opener-policy", "same-origin")
    serve(request, response.setHeader("etag", '"1"'))
  })
  baseUrl = `http://127.0.0.1:${port}`
  elsewhere = `http://localhost:${port}`
})

const summary = (recording: Recording) => ({
  ran: marks(recording),
  loaded: [...new Set(recording.browser.loaded.map((it) => it.path))].sort(),
  gaps: recording.browser.gaps,
  requests: recording.requests.seen.map((it) => it.path).sort(),
  texts: recording.texts.seen.toSorted(),
  hooks: recording.styleHooks.seen.toSorted()
})

test("a reused page gives each test the footprint that a new context gives it", async () => {
  const cases: Array<[Array<string>, Array<Step>]> = [
    [["add"], [goto(), call("add()")]],
    [["add"], [goto(), call("add()")]],
    [
      ["add", "field"],
      [goto(), call("add(); new Cart()")]
    ],
    [
      ["field", "remove"],
      [goto(), call("remove(); new Cart()")]
    ],
    [[], [goto()]],
    [
      ["add", "afterLeaving", "lazy"],
      [goto(), call("add()"), ...leaveFor("/second.html")]
    ],
    [
      ["lazy", "remove"],
      [goto("/second.html"), call("remove()"), { action: "reload" }, { action: "back" }]
    ],
    [
      ["worker"],
      [
        goto(),
        call('await new Promise((onmessage) => Object.assign(new Worker("/worker.js"), { onmessage }).postMessage(1))')
      ]
    ],
    [
      ["add", "lazy"],
      [goto(), call("add()"), { action: "openTab", url: "/second.html" }]
    ],
    [
      ["add", "remove"],
      [goto(), call("add()"), goto(`${elsewhere}/index.html`), call("remove()")]
    ]
  ]
  const tests = cases.map(([, steps], at) => ({ name: `${at}`, steps }))
  // Tests that differ in their emulation never share a context. One that leaves the site keeps the debugger on.
  const apart = tests.map((it, at) => ({ ...it, emulate: { userAgent: `agent ${at}` } }))
  const isTold = [goto(), goto(elsewhere)]
  const [reused, fresh] = await Promise.all([
    run(tests, { baseUrl }),
    run([{ name: "first", steps: isTold }, ...apart], { baseUrl })
  ])
  for (const [at, [wanted]] of cases.entries()) {
    const seen = summary(reused.recording(`${at}`))
    expect(seen, `test ${at}`).toEqual(summary(fresh.recording(`${at}`)))
    expect([seen.ran, seen.gaps], `test ${at}`).toEqual([[...wanted, "always"].sort(), []])
  }
})

const twice = (steps: Array<Step>) =>
  run([{ name: "plain", steps: [goto()] }, ...["first", "second"].map((name) => ({ name, steps }))], { baseUrl })

test.concurrent.for([
  ["another site", () => leaveFor(`${elsewhere}/second.html`)],
  ["an isolated page", () => leaveFor("/second.html?apart")],
  [
    "another site after a step back",
    () => [
      call('history.pushState(0, "", "#a")'),
      { action: "back" },
      call("remove()"),
      ...leaveFor(`${elsewhere}/second.html`)
    ]
  ]
] as const)("a page that leaves for %s loses none of what it ran", async ([name, steps], { expect }) => {
  const { recording } = await twice([goto(), call("add()"), ...(steps() as Array<Step>)])
  const wanted = ["add", "afterLeaving", "always", "lazy", ...(name.endsWith("back") ? ["remove"] : [])]
  // Counts that race with the navigation and lose are made up for by crediting the whole script.
  for (const test of ["first", "second"]) expect(marks(recording(test))).toEqual(expect.arrayContaining(wanted))
})

test.concurrent("evaluated code that comes unforeseen leaves a gap, and is seen from then on", async ({ expect }) => {
  const { recording } = await twice([goto(), call('eval("(() => {})()\\n//# sourceURL=" + origin + "/unmapped.js")')])
  const gaps = ["first", "second"].map((name) => recording(name).browser.gaps.map((it) => it.kind))
  expect(gaps).toEqual([["lost-page"], ["no-source-map"]])
})

describe("with an app that the environment starts", () => {
  let first: Run
  let environment: Environment
  const login = { name: "login", steps: [goto("/"), call("logIn()")] }
  const verify = { name: "verify", steps: [{ action: "expect" as const, cookie: { session: "member" } }] }
  const vault = memoryVault({ version: 1, name: "member", login, verify, capturedAtMs: 0 })
  const member = { name: "member", role: "member", steps: [{ action: "http" as const, url: "/price" }] }
  const serverMarks = (name: string) => marks({ browser: first.recording(name).server } as Recording)

  beforeAll(async () => {
    const port = await freePort()
    environment = { baseUrl: `http://127.0.0.1:${port}`, start: "node server.cjs", variables: { PORT: `${port}` } }
    const upload: Step = { action: "upload", target: { css: "input" }, files: ["photo.txt"] }
    const tests = [
      { name: "page", steps: [goto("/"), upload] },
      { name: "api", steps: member.steps },
      { name: "skipped", skip: "later", steps: [goto()] },
      member,
      { ...member, name: "another member" }
    ]
    first = await run(tests, environment, { vault, workers: 2 })
  })

  test("each test has its own share of the server's code, its requests and its uploads", () => {
    expect(first.statuses).toMatchObject({ page: "passed", api: "passed", skipped: "skipped" })
    expect(first.of("Reached").map((it) => it.url)).toEqual([environment.baseUrl])
    expect(serverMarks("api")).toContain("price")
    expect(serverMarks("page")).toEqual(["page"])
    expect(first.recording("api")).toMatchObject({
      requests: { seen: [{ method: "GET", path: "/price" }] },
      server: { gaps: [] },
      browser: { loaded: [], gaps: [] }
    })
    expect(first.recording("page").reads).toEqual(expect.arrayContaining(["tests/photo.txt", "public/app.js"]))
  })

  test("the tests of a role inherit its login, and no other does", () => {
    const inherits = ["member", "another member", "page"].map((name) => marks(first.recording(name)).includes("logIn"))
    expect(inherits).toEqual([true, true, false])
  })

  test("a run that tests a change logs in although the session is good", async () => {
    const loggedIn = async (mustLogIn: boolean) =>
      marks((await run([member], environment, { vault, mustLogIn })).recording("member"))
    expect(await loggedIn(false)).toEqual([])
    expect(await loggedIn(true)).toContain("logIn")
  })
})
