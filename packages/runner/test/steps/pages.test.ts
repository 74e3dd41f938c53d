import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { URI } from "otpauth"
import { afterAll, describe, expect, it } from "vitest"
import { button, click, css, fill, goto, runnerFor, sees, startBrowser, startSite } from "./stage.ts"

const [site, other, browser] = await Promise.all([startSite(), startSite("localhost"), startBrowser()])
const context = await browser.newContext({ hasTouch: true })
const page = await context.newPage()
const run = runnerFor(site, page)
const open = (html) => goto(site.serve(html))
const passes = async (...given) => {
  const outcome = await run(...given)
  expect(outcome.failure).toBeUndefined()
  return outcome
}
const logs = (text) => sees(css("#log"), { text })

/** These wait for seconds, so they do it while the other tests run. */
const outcomesOfWaiting = (() => {
  const appear = "document.body.innerHTML = '<button>Pay</button>'"
  const slow = site.serve((response) => setTimeout(() => response.end(), 5500))
  const outcomeOf = async (script, more) => {
    await using own = await browser.newContext()
    const steps = [open(`<body><script>${script}</script>`), click(button("Pay"))]
    return (await runnerFor(site, await own.newPage())({ steps, timeoutMs: 60_000, ...more })).failure?.message
  }
  const importedFrom = { format: "playwright", file: "a.spec.ts", titlePath: [] }
  return Promise.all([
    outcomeOf(""),
    outcomeOf(`fetch("${slow}").then(() => ${appear})`),
    outcomeOf(`setTimeout(() => ${appear}, 5500)`, { importedFrom })
  ]).catch((error) => error)
})()

describe("actions", () => {
  it("works a form with the keyboard and the pointer", async () => {
    const field = { label: "Name" }
    const { values } = await passes([
      open(`<input aria-label=Name value=b><input type=date><input type=checkbox><div contenteditable>old</div>
        <select multiple><option value=1>One</option><option value=2>Two</option></select><p id=log></p>
        <button ondblclick="log.append('D')" oncontextmenu="log.append('R')" onclick="event.shiftKey && log.append('S')"
          ontouchstart="log.append('T')">Go</button><h1 onmouseenter="log.append('H')">No. 42</h1>
        <div id=box style="height:20px;overflow:auto"><p style="height:500px"></p></div>
        <script>box.addEventListener("ping", () => log.append("P"))</script>`),
      { action: "type", target: field, text: "a" },
      { action: "type", target: field, text: "c", append: true },
      { action: "type", text: "de" },
      { action: "press", key: "Backspace" },
      sees(field, { value: "abcd", focused: true }),
      { action: "store", target: field, from: "value", as: "name" },
      fill(field, ""),
      { action: "blur", target: field },
      sees(field, { empty: true, focused: false }),
      fill(css("[type=date]"), "2030-01-02"),
      sees(css("[type=date]"), { value: "2030-01-02" }),
      fill(css("[contenteditable]"), "new"),
      sees(css("[contenteditable]"), { text: "new" }),
      { action: "check", target: { role: "checkbox" } },
      sees({ role: "checkbox" }, { checked: true }),
      { action: "uncheck", target: { role: "checkbox" } },
      sees({ role: "checkbox" }, { checked: false }),
      { action: "select", target: css("select"), value: ["One", { index: 1 }] },
      sees(css("select"), { value: [1, 2] }),
      ...[{ count: 2 }, { button: "right" }, { modifiers: ["Shift"] }].map((how) => click(button("Go"), how)),
      { action: "hover", target: css("h1") },
      { action: "dispatch", target: css("#box"), event: "ping" },
      { action: "tap", target: button("Go") },
      logs({ regex: "^DRSH+PT" }),
      { action: "scroll", target: css("#box"), to: { x: 0, y: 50 } },
      sees(css("#box"), { property: { scrollTop: 50 } }),
      { action: "store", target: css("h1"), regex: "(\\d+)", as: "number" },
      { action: "store", target: css("input"), from: "count", as: "inputs" }
    ])
    expect(values).toEqual({ name: "abcd", number: "42", inputs: 3 })
  })

  it("works the bare mouse and keys, and lets go of them when the test ends", async () => {
    const mouse = (what, more) => ({ action: "mouse", do: what, ...more })
    const shift = (what) => ({ action: "key", key: "Shift", do: what })
    await passes([
      open(`<p id=log></p><script>for (const type of ["mousedown", "mouseup", "dblclick", "wheel"])
        addEventListener(type, (it) => log.append(type, it.shiftKey ? "+" : "", " ", it.deltaY ?? it.x, " "))</script>`),
      ...[shift("down"), mouse("click", { x: 5, y: 90 }), shift("up"), mouse("wheel", { x: 0, y: 30 })],
      logs("mousedown+ 5 mouseup+ 5 wheel 30"),
      ...[mouse("down", { x: 7, y: 90 }), mouse("move", { x: 9, y: 90 }), shift("down")]
    ])
    await passes([mouse("click"), logs({ regex: "mousedown 7 mouseup\\+? 9 mousedown 9 mouseup 9 $" })])
  })

  it("resizes the page, grants permissions and asks for pictures", async () => {
    const returns = (code, value) => ({ action: "script", code: `return ${code}`, expect: value })
    const permission = `(await navigator.permissions.query({ name: "geolocation" })).state`
    const shots = []
    const observer = { onScreenshot: async ({ name, locator }) => shots.push([name, await locator?.textContent()]) }
    await passes(
      [
        open("<h1>Title</h1>"),
        { action: "viewport", width: 400, height: 300 },
        returns("[innerWidth, innerHeight]", [400, 300]),
        { action: "viewport", ...page.viewportSize() },
        returns(permission, { not: "granted" }),
        { action: "permissions", grant: ["geolocation"] },
        returns(permission, "granted"),
        { action: "screenshot", name: "all" },
        { action: "screenshot", target: css("h1") }
      ],
      { observer }
    )
    expect(shots).toEqual([
      ["all", undefined],
      [undefined, "Title"]
    ])
  })

  it("drags, and names the end that is missing", async () => {
    const start = open(
      `<p draggable=true id=from>Card</p><p id=log ondragover="return false" ondrop="this.append('!')">Bin</p>`
    )
    await passes([start, { action: "drag", target: css("#from"), to: css("#log") }, logs("Bin!")])
    const { failure } = await run([
      start,
      { action: "drag", target: css("#from"), to: { text: "Bins" }, timeoutMs: 1500 }
    ])
    expect(failure).toMatchObject({ kind: "target-missing", nearMisses: [{ target: { text: "Bin" } }] })
  })

  it("answers dialogs as told and dismisses the rest", () =>
    passes([
      open(`<button onclick="log.append(prompt('Who?'), confirm('Sure?'))">Ask</button><p id=log></p>`),
      { action: "dialog", text: "Ann" },
      click(button("Ask")),
      { action: "expect", dialog: "Who?" },
      { action: "expect", dialog: { contains: "Sure" } },
      logs("Annfalse")
    ]))

  it("moves through tabs and history", async () => {
    const popup = site.serve(`<title>Help</title><button onclick="window.close()">Close</button>`)
    const home = site.serve(
      `<a target=_blank href="${popup}">Help</a><button onclick="window.open('${popup}')">Pop</button>`
    )
    await passes([
      goto(home),
      click({ role: "link" }),
      { action: "switchTab" },
      { action: "expect", title: "Help" },
      { action: "closeTab" },
      click(button("Pop")),
      { action: "switchTab", title: "help" },
      click(button("Close")),
      { action: "switchTab", index: 0 },
      { action: "openTab", url: home },
      goto(popup),
      { action: "back" },
      { action: "expect", url: home },
      { action: "forward" },
      { action: "reload" },
      { action: "expect", url: { not: home } },
      { action: "closeTab" }
    ])
    expect(context.pages()).toEqual([page])
  })

  it("checks a download", async () => {
    const file = site.serve((response) =>
      response.setHeader("content-disposition", "attachment; filename=a.csv").end("\ufeffid\n7")
    )
    const start = open(`<a href="${file}">Get</a>`)
    const { values } = await passes([
      start,
      click({ role: "link" }),
      { action: "download", fileName: "a.csv", as: "csv" }
    ])
    expect(values).toEqual({ csv: "id\n7" })
    const { failure } = await run([start, { action: "download", target: { role: "link" }, text: { contains: "8" } }])
    expect(failure).toMatchObject({ kind: "assertion", seen: '"id\\n7"' })
  })

  it("runs scripts with values as data, until they return what is expected", async () => {
    const hostile = `"); throw 1; // {{nope}} </script>`
    const { values } = await passes(
      [
        { action: "script", onLoad: true, code: "window.early = args", args: "{{hostile}}" },
        open("<h1>Hi</h1><script>setTimeout(() => window.late = 1, 60)</script>"),
        { action: "script", code: "return window.late", expect: 1 },
        {
          action: "script",
          target: css("h1"),
          code: "return [element.tagName, args.a, early] // {{x}}",
          args: { a: "{{hostile}}" },
          as: "all"
        }
      ],
      { variables: { hostile } }
    )
    expect(values.all).toEqual(["H1", hostile, hostile])
    expect((await run([{ action: "script", code: "throw new Error('boom')" }])).failure).toMatchObject({
      kind: "script",
      message: "The script failed: boom"
    })
  })

  it("keeps a value a value in every kind of selector", () => {
    const odd = `a"b'c\\ >> ].*`
    const targets = [
      { css: '[data-x="{{odd}}"]' },
      { css: "[data-x={{odd}}]" },
      { css: "#{{id}}" },
      { css: "p:nth-of-type({{n}})" },
      { xpath: "//p[@data-x='{{odd}}']" },
      { selector: 'text="{{odd}}"' },
      { text: { regex: "^{{odd}}$" } }
    ]
    const html = `<p>other</p><p id="1.a" data-x="${odd.replace('"', "&quot;")}">${odd}</p>`
    const steps = targets.map((target) => sees(target, { text: "{{odd}}", timeoutMs: 0 }))
    return passes([open(html), ...steps], { variables: { odd, id: "1.a", n: 2 } })
  })
})

describe("uploads", () => {
  const outside = mkdtempSync(join(tmpdir(), "vera-upload-"))
  afterAll(() => rmSync(outside, { recursive: true }))
  const folder = join(outside, "repo/tests")
  for (const path of [folder, join(folder, "../.git")]) mkdirSync(path, { recursive: true })
  for (const path of ["../a.png", "../.env.local", "../.git/config", "../../far.txt"])
    writeFileSync(join(folder, path), "data")
  symlinkSync(join(outside, "far.txt"), join(folder, "far.txt"))
  symlinkSync(join(folder, "../.env.local"), join(folder, "env.txt"))
  const start =
    open(`<input id=file type=file multiple hidden onchange="log.append([...files].map(f => f.name + ' ' + f.type + ' ' + f.size), ';')">
    <button onclick="file.click()">Pick</button><p id=log></p>`)

  it("gives files to an input or a chooser", () =>
    passes(
      [
        start,
        { action: "upload", target: css("#file"), files: ["../a.png"] },
        { action: "upload", target: button("Pick"), files: [{ name: "b.txt", base64: "aGk=" }] },
        logs("a.png image/png 4;b.txt text/plain 2;")
      ],
      { folder }
    ))

  it.each([
    ["../../far.txt", /outside/],
    ["far.txt", /outside/],
    [join(outside, "far.txt"), /outside/],
    ["../.env.local", /env files/],
    ["env.txt", /env files/],
    ["../.git/config", /\.git/],
    ["nothing.txt", /no such file/]
  ])("refuses %s", (file, why) =>
    expect(run([{ action: "upload", target: css("#file"), files: [file] }], { folder })).rejects.toThrow(why)
  )
})

describe("requests", () => {
  const caller = open(`<button onclick="fetch('/echo?n=1', { method: 'POST', body: '{&quot;a&quot;:1}' })
    .then(r => r.json()).then(j => log.append(j.method, ' '), () => log.append('lost '))">Call</button><p id=log></p>`)

  it("stubs and awaits them", async () => {
    const { values } = await passes([
      { action: "stub", url: "/echo*", method: "GET", json: { method: "never" } },
      { action: "stub", url: "**/{echo,other}?n=*", times: 1, status: 201, json: { method: "fake" }, as: "fake" },
      caller,
      click(button("Call")),
      logs("fake"),
      click(button("Call")),
      {
        action: "awaitRequest",
        url: { regex: "echo" },
        request: { url: "/echo?n=1", json: { a: 1 } },
        expect: { status: 200 },
        store: { how: "json.method" }
      },
      { action: "awaitRequest", name: "fake", expect: { status: 201 } },
      { action: "stub", url: "/echo*", abort: true, as: "lost" },
      click(button("Call")),
      { action: "awaitRequest", name: "lost" },
      logs("fake POST lost")
    ])
    expect(values).toEqual({ how: "POST" })
  })

  it("counts one request once, and says which were sent", async () => {
    const awaited = { action: "awaitRequest", url: "/echo*" }
    const { failure } = await run([caller, click(button("Call")), awaited, { ...awaited, timeoutMs: 50 }])
    expect(failure).toMatchObject({ step: 3, kind: "request", seen: expect.stringContaining("POST /echo") })
  })

  it("shares cookies between HTTP steps and the page, both ways", async () => {
    const login = site.serve((response) =>
      response.setHeader("set-cookie", ["sid=1; Path=/", "old=; Max-Age=0; Path=/"]).end()
    )
    await passes([
      open(`<script>document.cookie = "old=x"; document.cookie = "theme=dark"</script>`),
      { action: "http", url: "/echo", expect: { json: { "headers.cookie": { contains: "theme=dark" } } } },
      { action: "http", url: login },
      { action: "setCookie", name: "own", value: "2" },
      { action: "clearCookies", name: "theme" },
      { action: "script", code: "return document.cookie.split('; ').sort()", expect: ["own=2", "sid=1"] },
      { action: "expect", cookie: { sid: 1, old: { exists: false } } }
    ])
  })

  it("leaves no listener, route or script on the page", async () => {
    const listeners = () =>
      [page, context].map((one) => Object.fromEntries(one.eventNames().map((name) => [name, one.listenerCount(name)])))
    const before = listeners()
    const steps = [
      { action: "stub", url: "/echo*", delayMs: 60_000, as: "held" },
      { action: "script", onLoad: true, code: "window.early = true" },
      { action: "dialog" },
      caller,
      click(button("Call")),
      { action: "awaitRequest", name: "held", timeoutMs: 50 }
    ]
    expect((await run(steps)).failure?.step).toBe(5)
    expect(listeners()).toEqual(before)
    await passes([
      caller,
      click(button("Call")),
      logs("POST"),
      { action: "script", code: "return !window.early", expect: true }
    ])
  })
})

describe("secrets", () => {
  const secrets = { PASSWORD: "correct horse battery" }
  const foreign = other.url + other.serve("<input><select><option>a</option></select>")
  const start = open(`<input type=password><iframe src="${foreign}"></iframe>`)
  const inFrame = { ...css("input"), frame: css("iframe") }
  const secret = "{{secret.PASSWORD}}"

  it.each([
    ["filled into a foreign frame", [fill(inFrame, secret)]],
    ["typed into one", [{ action: "type", target: inFrame, text: secret }]],
    ["typed where the focus is", [click(inFrame), { action: "type", text: secret }]],
    ["put in a foreign URL", [goto(`${other.url}/?p=${secret}`)]],
    [
      "given to a foreign page's script",
      [goto(foreign), { action: "script", code: "document.title = args", args: secret }]
    ],
    [
      "passed through a variable and a parameter",
      [
        { action: "set", variables: { a: `x${secret}` } },
        { action: "use", group: "enter", with: { text: "{{a}}" } }
      ]
    ],
    [
      "read back from the page",
      [
        fill(css("input"), secret),
        { action: "store", target: css("input"), from: "value", regex: "^.{4}", as: "a" },
        fill(inFrame, "{{a}}")
      ]
    ],
    [
      "changed by a script",
      [{ action: "script", code: "return [...args].reverse().join('')", args: secret, as: "a" }, fill(inFrame, "{{a}}")]
    ]
  ])("are refused when %s", async (_, steps) => {
    const groups = { enter: { params: { text: null }, steps: [fill(inFrame, "{{text}}")] } }
    await expect(run({ groups, steps: [start, ...steps] }, { secrets })).rejects.toMatchObject({
      code: "secret_refused"
    })
    for (const frame of page.frames())
      if (frame.url() === foreign) expect([await frame.inputValue("input"), await frame.title()]).toEqual(["", ""])
    expect(JSON.stringify(other.requests)).not.toContain("horse")
  })

  it("go to the app and its listed origins, after the observer has heard", async () => {
    const heard = []
    const observer = { beforeSecret: async (locator) => heard.push(await locator.inputValue()) }
    const steps = [
      start,
      fill(css("input"), secret),
      { action: "type", target: inFrame, text: secret },
      sees(inFrame, { value: secret })
    ]
    const outcome = await passes([...steps, { action: "store", target: inFrame, from: "value", as: "copy" }], {
      secrets,
      observer,
      environment: { origins: [other.url] }
    })
    expect(heard).toEqual(["", ""])
    expect(JSON.stringify(outcome)).not.toContain("horse")
  })

  it("make one-time codes that last", async () => {
    const KEY = "otpauth://totp/App:ann?secret=JBSWY3DPEHPK3PXP&digits=8"
    await passes([start, fill(css("input"), "{{totp.KEY}}")], { secrets: { KEY } })
    expect(URI.parse(KEY).validate({ token: await page.inputValue("input"), window: 1 })).not.toBeNull()
    await passes([fill(css("input"), "{{totp.KEY}}")], { secrets: { KEY: "jbsw y3dp ehpk 3pxp" } })
    expect(await page.inputValue("input")).toMatch(/^\d{6}$/)
    await expect(run([fill(css("input"), "{{totp.KEY}}")], { secrets: { KEY: "not-base32!" } })).rejects.toThrow(
      /makes no one-time codes/
    )
  })

  it("a password is in no failure, even one that the test spells out", async () => {
    const outcome = await run([
      start,
      fill(css("input"), "hunt2"),
      sees(css("input"), { value: "hunt3", timeoutMs: 0 })
    ])
    expect(outcome.failure?.kind).toBe("assertion")
    expect(JSON.stringify(outcome)).not.toContain("hunt")
  })

  it("one that a step looks for is masked even if that step fails", async () => {
    const shown = open("<p>Key: s3cr3t-key</p>")
    const echo = sees(css("p"), { text: "x", timeoutMs: 0 })
    const failing = { secret: true, timeoutMs: 300 }
    for (const step of [
      { action: "store", target: css("p"), regex: "^Token: (.+)", as: "key", ...failing },
      { action: "script", code: "return document.body.innerText.slice(5)", expect: "other", ...failing }
    ]) {
      const { failure } = await run([shown, { action: "try", steps: [step] }, echo])
      expect(failure.seen).toBe('"Key: ***"')
    }
  })

  it("a secret is masked before a long text is cut", async () => {
    const { failure } = await run(
      [open(`<p>${"x".repeat(150)}${secrets.PASSWORD}</p>`), fill(css("p"), secret, { timeoutMs: 1 })],
      { secrets }
    )
    const second = await run([sees(css("p"), { text: { contains: `${secret}!` }, timeoutMs: 0 })], { secrets })
    expect(JSON.stringify([failure, second.failure])).not.toContain("corr")
  })

  it.each(["file:///nothing", "javascript:1", "data:text/html,x", "view-source:about:blank"])(
    "%s is not opened",
    (url) => expect(run([goto("{{url}}")], { variables: { url } })).rejects.toMatchObject({ code: "steps_invalid" })
  )
})

describe("a test that looks only for what is absent", () => {
  const noError = sees(css(".error"), { visible: false })
  const broken = site.serve((response) => response.writeHead(500, { "content-type": "text/html" }).end("<h1>Oops</h1>"))

  it("does not pass on a page that is missing, broken or never opened", async () => {
    for (const url of ["/misspelt", broken, "about:blank"])
      expect((await run([goto(url), noError])).failure.message).toMatch(/status (404|500)|No page is open/)
    await passes([goto(broken), sees(css("h1"), { text: "Oops" }), noError])
    await passes([{ ...goto(broken), failOnStatus: false }, noError])
  })

  it("does not pass for a test id that the page has in another attribute, and is told the setting", async () => {
    const page = open("<p data-qa=error>Declined</p><p data-qa=total data-testid=total hidden>")
    const target = { testId: "error" }
    for (const step of [
      sees(target, { visible: false }),
      { action: "if", condition: { target, visible: true }, steps: [{ action: "fail", message: "Declined" }] },
      sees(target, { text: "Declined", timeoutMs: 0 })
    ])
      expect((await run([page, step])).failure?.message).toContain('Add "testIdAttribute": "data-qa" to the')
    await passes([page, sees({ testId: "total" }, { visible: false }), sees({ testId: "spinner" }, { count: 0 })])
  })

  it("has every URL that it rules out read as the app's", async () => {
    const here = open("<p>Here</p>")
    const elsewhere = { action: "expect", url: { all: [{ not: "/login" }, { not: here.url }] }, timeoutMs: 0 }
    expect((await run([here, elsewhere])).failure).toMatchObject({ kind: "assertion" })
  })
})

describe("failures", () => {
  it("a target whose text is an empty variable does not take any element", async () => {
    const page = open("<table><tr><td>Order 7<td><button>Delete</button></table>")
    for (const step of [
      sees(button("{{order}}"), { visible: true }),
      click({ ...button("Delete"), within: { role: "row", hasText: "{{order}}" } })
    ])
      expect((await run([page, step], { variables: { order: "" } })).failure?.message).toMatch(/its target is empty/)
  })

  it("a missing element is told once the page is idle, unless the test was imported", async () => {
    expect(await outcomesOfWaiting).toEqual([
      expect.stringMatching(/No element matches button "Pay"\. The page was idle.*"timeoutMs"/),
      undefined,
      undefined
    ])
  })

  it("a soft step that Playwright refuses lets the test go on", async () => {
    const soft = { action: "check", target: css("h1"), soft: true }
    const { failure, values } = await run([open("<h1>Title</h1>"), soft, { action: "set", variables: { reached: 1 } }])
    expect([failure.step, values]).toEqual([1, { reached: 1 }])
  })

  const shop = open(`<h1>Cart</h1><label>Coupon code <input></label><button>Pay now</button><a href=#>Payment terms</a>
    <table><tr><td>Tea<td><button>Remove</button><tr><td>Mug<td><button>Remove</button></table><b data-testid=grandTotal>{{9}}</b>
    <script>for (let i = 0; i < 50; i++) console.error("bad " + i % 3 + "y".repeat(900)); fetch("/gone?token=abc"); null.x</script>`)
  const failureOf = async (step) => (await run([shop, { ...step, timeoutMs: 100 }])).failure

  it.each([
    [button("Pay later"), button("Pay now")],
    [{ role: "link", name: "Pay now" }, button("Pay now")],
    [{ label: "Cupon code" }, { role: "textbox", name: "Coupon code" }],
    [{ testId: "total" }, { testId: "grandTotal" }]
  ])("%j is answered with the element that was meant", async (target, meant) => {
    const failure = await failureOf(click(target))
    expect(failure.kind).toBe("target-missing")
    expect(failure.nearMisses[0].target).toEqual(meant)
    await passes(failure.nearMisses.map(({ target }) => sees(target, { count: 1 })))
  })

  it("an ambiguous target is answered with one for each match", async () => {
    const { kind, nearMisses } = await failureOf(click(button("Remove")))
    expect(kind).toBe("target-ambiguous")
    expect(nearMisses.map(({ target }) => target.within)).toEqual(
      ["Tea", "Mug"].map((hasText) => ({ role: "row", hasText }))
    )
  })

  it("names the outer target when that is what is missing", async () =>
    expect((await failureOf(click({ ...button("Pay"), within: { role: "dialog" } }))).message).toMatch(
      /matches dialog, which/
    ))

  it("tells what else went wrong, briefly", async () => {
    const { failure } = await run([
      shop,
      { action: "wait", until: "networkidle" },
      sees(css("h1"), { text: "Basket", timeoutMs: 0 })
    ])
    expect(failure).toMatchObject({
      ...{ kind: "assertion", step: 2, expected: '"Basket"', seen: '"Cart"' },
      pageErrors: [expect.stringContaining("TypeError")],
      failedRequests: [{ method: "GET", url: "/gone", outcome: "404" }]
    })
    expect(failure.consoleErrors).toHaveLength(2)
    expect(JSON.stringify(failure).length).toBeLessThan(900)
  })

  it("a test that runs out of time says what it waited for, and cleans up", async () => {
    const { failure, values } = await run({
      timeoutMs: 400,
      steps: [click(button("Never"))],
      cleanup: [{ action: "set", variables: { clean: true } }]
    })
    expect([failure.kind, values]).toEqual(["target-missing", { clean: true }])
  })

  it("a test that is stopped ends at once", async () => {
    const stop = new AbortController()
    const { failure } = await run([click(button("Never"))], {
      signal: stop.signal,
      observer: { onStall: () => stop.abort() }
    })
    expect(failure).toMatchObject({ kind: "timeout", message: "The test was stopped." })
  })

  it("a hung page fails its test", async () => {
    const own = await browser.newPage()
    const steps = [
      { action: "script", code: "setTimeout(() => { for (;;); })" },
      { action: "wait", ms: 50 },
      sees(css("p"), { visible: false })
    ]
    const { failure } = await runnerFor(site, own)({ timeoutMs: 500, steps })
    await own.close()
    expect(failure.kind).toBe("timeout")
  })
})
