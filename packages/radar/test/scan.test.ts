import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { gunzipSync } from "node:zlib"
import { groupByCause, toKnownPage } from "@vera/core/radar"
import { diffScan, performScan, scanApp, testsAtRisk } from "@vera/radar"
import { callerSetting, makeStepRunner } from "@vera/runner"
import { Effect, Exit, Scope } from "effect"
import sharp from "sharp"
import { afterAll, expect, it, onTestFinished } from "vitest"
import { links, startSite } from "./site.ts"

const scope = Effect.runSync(Scope.make())
const artifactsDir = mkdtempSync(join(tmpdir(), "vera-radar-"))
const runner = await Effect.runPromise(Scope.extend(makeStepRunner({ artifactsDir, workers: 1 }), scope))
afterAll(async () => {
  await Effect.runPromise(Scope.close(scope, Exit.void))
  rmSync(artifactsDir, { recursive: true })
})

const open = async (pages, options = {}) => {
  const site = await startSite(pages)
  onTestFinished(site.close)
  const { vault, environment } = callerSetting({ ...options, baseUrl: site.url })
  const scan = async (baseline = [], seeds = [], { unread, ...radar } = {}) => {
    const [found, known] = [[], baseline.map(toKnownPage)]
    const job = { environment: { ...environment, radar }, seeds, known, unread }
    const scanning = scanApp(runner, job, { vault, onPage: (it) => found.push(it) })
    const summary = await Effect.runPromise(Effect.merge(scanning))
    if (summary instanceof Error) throw summary
    const at = (pattern) => baseline.find((it) => it.pattern === pattern)
    return { ...summary, pages: found, ...diffScan(known, { ...summary, pages: found }, at) }
  }
  return { ...site, scan, vault, environment }
}
const patterns = (pages) => pages.map((it) => it.pattern).sort()
const summaries = ({ changes }) => Object.fromEntries(changes.map((it) => [it.pattern, it.summary]))
const times = (count, make) =>
  Array.from({ length: count }, (_, at) => make(at, "ash birch cedar elm".split(" ")[at])).join("")

it("finds pages by links, sitemaps and tests' URLs, changes nothing, and says what it left out", async () => {
  const post = (path, body) => `fetch("${path}", { method: "POST", body: ${JSON.stringify(JSON.stringify(body))} })`
  const site = await open({
    "/": `${links("/orders/1", "/orders/2", "/day/1", "/logout", "/orders/1/delete", "/private/a", "/away", "/posts")}
      <a href="/bye"><i></i></a><a href="/bye">Sign out</a><a href="/bye-a"><img alt="Log out"></a>
      <a href="/bye-b"><i class="fa fa-sign-out"></i></a><a href="/x" data-method="delete">Old</a><a href="/claim?token=a8Kd02mZq7Lx91Bv">Mine</a>`,
    "/orders/*": "<h1>Order</h1>",
    "/day/*": ({ url }) => links(`/day/${Number(url.slice(5)) + 1}`),
    "/away": (_, response) => void response.writeHead(302, { location: "/logout" }).end(),
    "/posts": `<h1>Posts</h1><script>${post("/visits", {})}; ${post("/graphql?write", { query: "mutation { seen }" })}
      navigator.sendBeacon("/beacon"); addEventListener("pagehide", () => navigator.sendBeacon("/beacon"))
      ${post("/graphql", { query: "query { posts }" })}.then((it) => it.text()).then(async (it) => {
        const key = await crypto.subtle.importKey("raw", new Uint8Array(8), "PBKDF2", false, ["deriveBits"])
        await crypto.subtle.deriveBits({ name: "PBKDF2", hash: "SHA-256", salt: new Uint8Array(8), iterations: 1e6 }, key, 256)
        return it
      }).then((it) => setTimeout(() => { document.body.innerHTML += it }, 900))</script>`,
    "/graphql": links("/late"),
    "/robots.txt": "\uFEFFUser-agent: *\r\nDisallow: /\r\nDisallow: /private\r\nSitemap: /index.xml",
    "/index.xml": "<sitemapindex><sitemap><loc>/part.xml</loc></sitemap></sitemapindex>",
    "/part.xml": "<urlset><url><loc>/listed?a=1&amp;b=2</loc></url><url><loc>/bye</loc></url></urlset>",
    ...{ "/late": "<h1>Late</h1>", "/listed": "<h1>Listed</h1>", "/tested": "<h1>Tested</h1>" }
  })
  const { pages, leftOut, blocked } = await site.scan([], ["/tested", "/api/me", "/app.js"])
  expect(patterns(pages)).toEqual(["/", "/day/:id", "/late", "/listed", "/orders/:id", "/posts", "/tested"])
  expect(site.requests.filter((it) => !it.startsWith("GET"))).toEqual(["POST /graphql"])
  expect(site.requests.filter((it) => /logout|delete|bye|\/x|claim|private|api/.test(it))).toEqual([])
  expect(blocked).toEqual(expect.arrayContaining(["POST /graphql", "POST /visits"]))
  expect(Object.fromEntries(leftOut.map((it) => [it.reason, it.examples.toSorted()]))).toMatchObject({
    destructive: ["/bye", "/bye-a", "/bye-b", "/logout", "/orders/1/delete"],
    secret: ["/claim?token=*"],
    robots: ["/private/a"],
    sampled: ["/day/:id"]
  })
})

it("makes no change of copy, generated ids or the number of rows, and one of each structural edit", async () => {
  const data = (rows, copy) => `<main><h1>${copy}</h1><p>${copy}</p>
    <input id="field-${crypto.randomUUID()}" name="f_${rows}01"><input id=":r${rows}:">
    <table><tbody>${times(rows, (at) => `<tr id="row-${at}"><td><button>Edit</button></td></tr>`)}</tbody></table>
    <ul>${times(rows, (_, name) => `<li data-testid="todo-${name}"><input type="checkbox"></li>`)}</ul>
    <div class="grid">${times(rows, (_, name) => `<div class="card"><a href="/trees/${name}">${name}</a> 5 €</div>`)}</div></main>`
  const edits = {
    "/second": ["<button>Save</button><button>Print</button>", "<button>Print</button>"],
    "/testid": ['<button data-testid="pay">Pay</button>', "<button>Pay</button>"],
    "/field": [2, 3].map(
      (count) => `<form>${times(count, (_, it) => `<div class="f"><label>${it}<input></label></div>`)}</form>`
    ),
    "/column": ["<td>a</td>", "<td>a</td><td>b</td>"].map((it) => `<table>${times(3, () => `<tr>${it}</tr>`)}</table>`),
    "/order": ['<input name="a"><select></select>', '<select></select><input name="a">']
  }
  const side = (at) => Object.fromEntries(Object.entries(edits).map(([path, it]) => [path, it[at]]))
  const site = await open({
    "/": links("/more", "/none", "/gone", "/fails", ...Object.keys(edits)),
    ...{ "/more": data(2, "Old"), "/none": data(3, "Old"), "/trees/*": "<h1>Tree</h1>", ...side(0) },
    ...{ "/gone": "<h2>Here</h2>", "/fails": "<h3>Fine</h3>" }
  })
  const { absorbed: baseline } = await site.scan()
  Object.assign(site.pages, { "/more": data(4, "New"), "/none": data(0, "New"), "/gone": 404, "/fails": 500 }, side(1))
  site.pages["/new"] = "<h1>New</h1>"
  const scan = await site.scan(baseline, ["/new"])
  expect(summaries(scan)).toEqual({
    "/column": "td is new in table",
    "/fails": "The page is broken: it answers 500",
    "/field": 'label "cedar" is new in form, and 1 more',
    "/gone": "The page is gone: it is not found",
    "/new": "The page is new",
    "/order": "input a moved within the page",
    "/second": 'button "Save" is gone from the page',
    "/testid": 'button "Pay" lost its test id pay'
  })
  const touched = [{ url: "/testid", fingerprint: { tag: "button", testId: "pay" } }]
  const risksOf = testsAtRisk([
    { id: "a", name: "Looks", urls: ["/testid"], touched: [] },
    { id: "b", name: "Pays", urls: [], touched },
    { id: "c", name: "Elsewhere", urls: ["/more"], touched: [] }
  ])
  expect(risksOf(scan.changes.at(-1)).map((it) => `${it.name} ${it.through}`)).toEqual(["Pays element", "Looks page"])
})

it("reads hash routes, and gives a changed navigation bar one cause", async () => {
  const app = (extra) => `<nav>${links("#/form", "#/list")}${extra}</nav><main></main><script>
    const views = { "#/form": "<form><input></form>", "#/list": "<table></table>" }
    onhashchange = () => { document.querySelector("main").innerHTML = views[location.hash] ?? "<h1>Home</h1>" }
    onhashchange()</script>`
  const site = await open({ "/": app("") })
  const { absorbed: baseline } = await site.scan()
  expect(patterns(baseline)).toEqual(["/", "/#/form", "/#/list"])
  expect(await site.scan(baseline)).toMatchObject({ pageCount: 3, pages: [], changes: [] })
  site.pages["/"] = app("<button>Help</button>")
  expect(groupByCause((await site.scan(baseline)).changes).map(patterns)).toEqual([patterns(baseline)])
})

it("fails on an outage, and never takes a page that it left out for removed", async () => {
  const site = await open({ "/": links("/a", "/b"), "/a": "<h1>A</h1>", "/b": "<h2>B</h2>" })
  const { absorbed: baseline } = await site.scan()
  const up = { ...site.pages }
  const away = (_, response) => void response.writeHead(302, { location: "/back-soon" }).end()
  Object.assign(site.pages, { "/": away, "/a": away, "/b": away, "/back-soon": "<h1>Back soon</h1>" })
  await expect(site.scan(baseline)).rejects.toThrow("3 of 3 pages lead to /back-soon")
  Object.assign(site.pages, up)
  Object.assign(site.pages, { "/a": 503, "/b": 503 })
  await expect(site.scan(baseline)).rejects.toMatchObject({ code: "scan_failed" })
  site.pages["/robots.txt"] = "User-agent: vera-radar\nDisallow: /a\nDisallow: /b"
  expect(await site.scan(baseline)).toMatchObject({ changes: [], unreached: ["/a", "/b"] })
})

it.each([{ maxMinutes: 1e-9 }, { maxPages: 1 }])(
  "reports as new only what is, after scans that %j cut short",
  async (bound) => {
    const site = await open({ "/": links("/a"), "/a": `<h1>A</h1>${links("/deep")}`, "/deep": "<h2>Deep</h2>" })
    const { absorbed: baseline, unread } = await site.scan([], [], bound)
    expect([patterns(baseline), unread]).toEqual([["/"], ["/a"]])
    site.pages["/new"] = "<h3>New</h3>"
    expect(await site.scan(baseline, ["/new"], { ...bound, unread })).toMatchObject({ changes: [], unread })
    const whole = await site.scan(baseline, ["/new"], { unread })
    expect([patterns(whole.changes), patterns(whole.absorbed), whole.unread]).toEqual([["/new"], ["/a", "/deep"], []])
  }
)

it("takes a page of records for gone only while the app links to them", async () => {
  const site = await open({ "/": links("/orders/1", "/users/1"), "/orders/*": "<h1>A</h1>", "/users/*": "<h2>B</h2>" })
  const { absorbed: baseline } = await site.scan()
  Object.assign(site.pages, { "/": links("/users/2", "/users/3"), "/orders/*": 404, "/users/*": 404 })
  const scan = await site.scan(baseline, ["/orders/7"])
  expect([patterns(scan.lost), scan.unreached]).toEqual([["/users/:id"], ["/orders/:id"]])
})

it("scans as a role, covers its secrets, and fails once its login is lost", async () => {
  const token = "k3Jd92mXq7Lp01Zv8Rt5"
  let isValid = true
  const guarded = (html) => (request, response) =>
    isValid && request.headers.cookie?.includes(token)
      ? html
      : void response.writeHead(302, { location: "/login" }).end()
  const cookie = {
    name: "sid",
    value: token,
    domain: "127.0.0.1",
    path: "/",
    expires: -1,
    httpOnly: true,
    secure: false,
    sameSite: "Lax"
  }
  const role = { version: 1, name: "member", capturedAtMs: 1, session: { cookies: [cookie], origins: [] } }
  const vault = { ...callerSetting({}).vault, role: () => Effect.succeed(role) }
  const site = await open(
    {
      "/": guarded(`<h1>${token}</h1>${links("/last")}<p style="height: 2000px">`),
      "/last": guarded('<h2>Last</h2><p style="height: 2000px">'),
      "/login": "<input type=password>"
    },
    { vault, environment: { role: "member" } }
  )
  const performing = performScan(
    runner,
    { environment: site.environment, seeds: [], known: [] },
    { vault, artifactsDir }
  )
  const run = await Effect.runPromise(Scope.extend(performing, scope))
  const [listing, picture, whole] = run.attempts[0].artifacts.map((it) => readFileSync(it.path))
  const pages = `${gunzipSync(listing)}`.match(/.+/g).map((it) => JSON.parse(it))
  expect(patterns(pages)).toEqual(["/", "/last"])
  expect((await sharp(whole).metadata()).height).toBeGreaterThan(2000)
  expect(JSON.stringify([run, pages])).not.toContain(token)
  const { x, y, height } = pages[0].elements[0].box
  const area = { left: x, top: y, width: 150, height }
  const pixels = await sharp(picture).extract(area).raw().toBuffer()
  expect(new Set(pixels)).toEqual(new Set([0x55]))

  site.pages["/last"] = () => {
    isValid = false
    return "<h2>Last</h2>"
  }
  await expect(site.scan(pages)).rejects.toMatchObject({ code: "role_expired" })
})
