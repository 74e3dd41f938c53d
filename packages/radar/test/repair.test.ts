import { tmpdir } from "node:os"
import { makeStepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { afterAll, describe, expect, it } from "vitest"
import { button, click, css, fill, goto, sees, startSite } from "../../runner/test/steps/stage.ts"
import { repairTest } from "../src/repair/index.ts"

const site = await startSite()
const scope = Effect.runSync(Scope.make())
const runner = await Effect.runPromise(Scope.extend(makeStepRunner({ artifactsDir: tmpdir(), workers: 5 }), scope))
afterAll(() => Effect.runPromise(Scope.close(scope, Exit.void)))

const secrets = { PIN: "correct horse battery staple" }
const vault = {
  roles: Effect.succeed([]),
  role: () => Effect.succeed(undefined),
  secrets: () => Effect.succeed(secrets)
}
const done = sees(css("output"), { text: "done" })
const does = `onclick="document.querySelector('output').textContent = 'done'"`
const shell = (body) => `<nav><a href=/a>Home</a> <a href=/b>Help</a></nav><h1>Shop</h1>${body}<p><output></output></p>`
const rows = (names, cell) =>
  `<table>${names.map((it) => `<tr data-testid=line><td>${it}<td>${cell(it)}`).join("")}</table>`

const passes = new Map()

/** Every page is complete once it has loaded, so a step that passes needs no time. Like tests share one pass. */
const record = async (body, steps, fields = {}) => {
  const path = site.serve(shell(body))
  const test = {
    ...{ name: "test", timeoutMs: 60_000, expectTimeoutMs: 200, ...fields },
    steps: [{ ...goto(path), timeoutMs: 30_000 }, ...steps]
  }
  const job = { test, environment: { baseUrl: site.url, secrets: ["PIN"] }, evidence: "never" }
  const key = JSON.stringify([body, steps])
  if (!passes.has(key)) passes.set(key, Effect.runPromise(runner.run(job, { vault, recordsTouches: true })))
  const run = await passes.get(key)
  expect(run.message).toBeUndefined()
  return { path, touches: run.touches, job: { ...job, test: { ...test, actionTimeoutMs: 200 } } }
}

/** Records a pass on `body`, edits the page, and looks for a repair. */
const repairAfter = async (body, edit, steps, { fields, choose, ...request } = {}) => {
  const { path, job, touches } = await record(body, steps, fields)
  site.serve(Array.isArray(edit) ? shell(body.replaceAll(...edit)) : edit, path)
  return (await Effect.runPromise(repairTest({ job, touches, ...request }, { runner, vault, choose }))).repair
}
const outline = ({ changes = [], ...repair }) =>
  repair.outcome === "proven" ? changes.map(({ to, flags }) => [to, ...flags.map((it) => it.kind)]) : repair

const pay = `<form><label>Coupon <input name=coupon></label><button type=button data-testid=pay ${does}>Pay</button></form>`
const totals = "<dl><dt>Subtotal<dd data-testid=subtotal>$5<dt>Total<dd data-testid=total>$5</dd></dl>"
const charges = (first, amount, second, other) =>
  `<dl style="display:grid;grid-template-columns:70px 40px;line-height:20px;margin:0"><dt>${first}<dd style=margin:0>${amount}<dt>${second}<dd style=margin:0>${other}</dl>`
const taxed = charges("Shipping", "$5", "Tax", "$1").replace(">$1", " data-testid=tax>$1")
const slid = `<div style=height:20px></div>${charges("Shipping", "$1", "Tax", "$5")}`
const seesTax = sees({ testId: "tax" }, { text: "$1" })
const removable = rows(["Tea", "Mug"], (name) => `<button data-testid=drop-${name} ${does}>Remove</button>`)
const removeMug = click({ ...button("Remove"), within: { testId: "line", hasText: "Mug" } })

describe.concurrent("a repair", () => {
  it.each([
    ["follows a renamed test id", pay, ["=pay", "=buy"], [click({ testId: "pay" }), done], [[{ testId: "buy" }]]],
    ["prefers a role to a selector", pay, ["form>", "div>"], [click(css("form button")), done], [[button("Pay")]]],
    [
      "flags a new name",
      pay,
      ["Pay", "Pay later"],
      [click({ ...button("Pay"), exact: true }), done],
      [[{ ...button("Pay later"), exact: true }, "name"]]
    ],
    [
      "flags a new role",
      pay,
      ["<button ", "<button role=link "],
      [click(button("Pay")), done],
      [[{ role: "link", name: "Pay" }, "role"]]
    ],
    [
      "mends each of several targets",
      pay,
      [/Coupon|=pay/g, (it) => (it === "=pay" ? "=buy" : "Voucher")],
      [fill({ label: "Coupon" }, "x"), click({ testId: "pay" }), done],
      [[{ label: "Voucher" }, "name"], [{ testId: "buy" }]]
    ],
    [
      "keeps the row that the test picks",
      removable,
      ["=line", "=row"],
      [removeMug, done],
      [[{ ...button("Remove"), within: { testId: "row", hasText: "Mug" } }]]
    ],
    [
      "finds the same row among twins",
      removable,
      ["drop-", "x-"],
      [click({ testId: "drop-Mug" }), done],
      [[{ testId: "x-Mug" }]]
    ],
    [
      "keeps a list a list",
      removable,
      ["=line", "=row"],
      [sees({ testId: "line" }, { count: 2 })],
      [[{ testId: "row" }]]
    ],
    [
      "keeps a placeholder",
      rows(["Tea", "Mug"], (name) => `<button ${does}>Remove ${name}</button>`),
      ["Remove", "Delete"],
      [{ action: "set", variables: { what: "Mug" } }, click(button("Remove {{what}}")), done],
      [[button("Delete {{what}}"), "name"]]
    ],
    [
      "names no count in a badge",
      `<a href="/cart" ${does.replace("'done'", "'done'; return false")}>Cart 1</a>`,
      ["</a>", "</a> <a href=/faq>Cart help</a>"],
      [click({ role: "link", name: "Cart" }), done],
      [[css('a[href="/cart"]'), "context"]]
    ],
    [
      "finds a row far down a long list",
      rows(
        Array.from({ length: 150 }, (_, at) => `Tea ${at}`).with(90, "Mug"),
        (name) => `<button data-testid="drop-${name}" ${does}>Remove</button>`
      ),
      ["drop-", "x-"],
      [{ ...click({ testId: "drop-Mug" }), timeoutMs: 3000 }, done],
      [[{ testId: "x-Mug" }]]
    ],
    [
      "follows where a drag ends",
      `<p draggable=true id=card>Card</p><p data-testid=bin ondragover="return false" ${does.replace("click", "drop")}>Bin</p>`,
      ["=bin", "=trash"],
      [{ action: "drag", target: css("#card"), to: { testId: "bin" }, timeoutMs: 3000 }, done],
      [[{ testId: "trash" }]]
    ],
    [
      "looks inside a frame",
      `<iframe srcdoc="<button data-testid=pay onclick=&quot;parent.document.querySelector('output').textContent = 'done'&quot;>Pay</button>"></iframe>`,
      ["=pay", "=buy"],
      [{ ...click({ testId: "pay", frame: css("iframe") }), timeoutMs: 3000 }, done],
      [[{ testId: "buy", frame: css("iframe") }]]
    ],
    [
      "never finds an element by the text that is checked",
      totals,
      [" data-testid=total", ""],
      [sees({ testId: "total" }, { text: "$5" })],
      [[css('dt:text-is("Total") + dd')]]
    ],
    [
      "flags an amount that only its caption leads to",
      "<p><i>Tax</i> <b data-testid=tax>$5.25</b></p>",
      [/<p>.*p>/g, "<ul><li><i>Tax</i> <b>$5.25</b><li><i>Net</i> <b>$2</b></ul>"],
      [sees({ testId: "tax" }, { text: "$5.25" })],
      [[css('i:text-is("Tax") + b'), "context"]]
    ]
  ])("%s", async (_, body, edit, steps, changes) => {
    expect(outline(await repairAfter(body, edit, steps))).toEqual(changes)
  })

  const shows = (target) => [sees(target, { visible: true })]
  const mugOnly = rows(["Mug"], (name) => `<button data-testid=drop-${name} ${does}>Remove</button>`)
  const noMug = [/<tr data-testid=line><td>Mug.*button>/g, ""]
  const milk = (id) => `<li><b data-testid=${id}>Milk</b> <i>2 l</i>`
  const icon = `<button data-testid=delete ${does} style="padding:9px"></button>`
  const dialog = `<dialog open aria-label="Leave team"><button ${does}>OK</button></dialog>`
  const confirm = click({ ...button("OK"), within: { role: "dialog", name: "Leave team" } })
  const sums = "<p><b data-testid=cart-sum>$5</b><span data-testid=cart-net>$5</span></p>"
  it.each([
    ["a state in a test id", "<p data-testid=is-paid>Order</p>", ["paid", "failed"], shows({ testId: "is-paid" })],
    ["a step that is not reached", "<p data-testid=step-2>Fill in</p>", ["-2", "-1"], shows({ testId: "step-2" })],
    ["a first message", "<p data-testid=a>Thanks Ada</p>", ["a>Thanks", "b>Sorry"], shows({ testId: "a", nth: 0 })],
    ["an attribute's value", "<p data-rank=high>Milk</p>", ["high", "low"], shows(css("[data-rank=high]"))],
    ["a bare password", "<input title=PIN type=password>", ["password", "text"], shows(css("[type=password]"))],
    ["a tag that is a state", "<p><del>$9</del></p>", ["del", "span"], shows(css("del"))],
    ["a title", "<button title=Synced>Notes</button>", ["Synced", "Offline"], shows({ title: "Synced" })],
    ["a count behind a label", "<a href=/c aria-label=Cart>3 items</a>", ["3", "2"], shows({ text: "3 items" })],
    ["a count in an XPath", "<b data-testid=n>3 left</b>", ["3", "2"], shows({ xpath: "//b[contains(., '3')]" })],
    ["a button that readers skip", pay, ["<form", "<form aria-hidden=true"], [click(button("Pay")), done]],
    ["a row that is drawn twice", `<ul>${milk("a")}</ul>`, ["</ul>", `${milk("b")}</ul>`], shows({ text: "Milk" })],
    ["a lost row that a selector picks", removable, noMug, [click(css('tr:has-text("Mug") button')), done]],
    ["another product in the first row", mugOnly, ["Mug", "Tea"], [click({ testId: "drop-Mug", nth: 0 }), done]],
    ["a transparent amount", totals, ["=total", "=sum style=opacity:0"], [sees({ testId: "total" }, { text: "$5" })]],
    ["an amount whose caption is swapped", taxed, shell(charges("Tax", "$5", "Shipping", "$1")), [seesTax]],
    ["an amount that slides to the old place", taxed, shell(slid), [seesTax]],
    ["another icon", icon, ["delete", "archive"], [click({ testId: "delete" }), done]],
    ["another dialog", dialog, ["Leave", "Delete"], [confirm, done]],
    ["a lost amount that shows twice", sums, [/<b .*b>/g, ""], [sees({ testId: "cart-sum" }, { text: "$5" })]]
  ])("never hides %s from a person", async (_, body, edit, steps) => {
    const { reason, changes } = await repairAfter(body, edit, steps)
    expect(reason ?? changes.flatMap((it) => it.flags)[0]?.kind ?? "passes").not.toMatch(/passes|cannot-run/)
  })

  const renamed = ["=pay", "=buy"]
  const pays = [click({ testId: "pay" }), done]
  const redirect = (to) => (response) =>
    response.writeHead(302, { location: site.serve(shell(pay.replace(...renamed)), to) }).end()
  const failing = (status) => site.serve((response) => response.writeHead(status).end(), `/api-${status}`)
  const todo = "<ul><li class='todo done'>Milk</ul>"

  it.each([
    [
      "a wrong value",
      "expected-value",
      "The text of",
      totals,
      ["$5", "$6"],
      [sees({ testId: "total" }, { text: "$5" })]
    ],
    [
      "a text that the locator expects",
      "expected-value",
      '"Not saved"',
      "<p>Saved!</p>",
      ["Saved!", "Not saved"],
      [sees({ text: "Saved!" }, { visible: true })]
    ],
    [
      "an amount in a name",
      "expected-value",
      "Pay $6",
      `<button ${does}>Pay $5</button>`,
      ["$5", "$6"],
      [click(button("Pay $5")), done]
    ],
    [
      "a class that is a state",
      "expected-value",
      '"done"',
      todo,
      [" done", ""],
      [sees(css("li.done"), { visible: true })]
    ],
    ["a removed element", "removed", 'button "Pay"', pay, [/<button.*button>/g, ""], pays],
    [
      "a neighbour in its place",
      "removed",
      "is gone",
      `<button data-testid=pay ${does}>Pay</button><button ${does}>Pay later</button>`,
      [/<button data.*?button>/g, ""],
      pays
    ],
    [
      "another element with the expected text",
      "removed",
      "subtotal",
      totals,
      [/<dt>Total.*<\/dd>/g, ""],
      [sees({ testId: "total" }, { text: "$5" })]
    ],
    [
      "another row's twin",
      "twin",
      '"Tea"',
      removable,
      [/<tr data-testid=line><td>Mug.*button>/g, ""],
      [click({ testId: "drop-Mug" }), done]
    ],
    [
      "the twin of a row that the test picks",
      "twin",
      '"Mug"',
      removable,
      [/<tr data-testid=line><td>Mug.*button>/g, ""],
      [removeMug, done]
    ],
    [
      "a button that its row hides",
      "removed",
      "from its row",
      rows(["Tea", "Mug"], () => `<input><button ${does}>Remove</button>`),
      ["Mug<td><input><button", "$& hidden"],
      [removeMug, done]
    ],
    [
      "an element that is drawn twice",
      "ambiguous",
      "2 of the",
      pay,
      [/<button.*button>/g, "$&$&"],
      [click(button("Pay")), done]
    ],
    [
      "a page error",
      "app-error",
      "boom",
      pay,
      [
        "<button type=button data-testid=pay",
        "<script>throw Error('boom')</script><button type=button data-testid=buy"
      ],
      pays
    ],
    [
      "a server error",
      "app-error",
      "500",
      pay,
      ["<button type=button data-testid=pay", `<img src=${failing(500)}><button type=button data-testid=buy`],
      pays
    ],
    [
      "an element that nothing names",
      "no-target",
      "test id",
      "<p>7 <b data-testid=n>$5</b></p>",
      [" data-testid=n", ""],
      [sees({ testId: "n" }, { text: "$5" })]
    ],
    [
      "an assertion on an element elsewhere",
      "other-element",
      "elsewhere",
      "<p>Sum <b class=big data-testid=sum>$5 for all of the tea</b></p>",
      [/<p>Sum.*b>/g, "<br><br><br><div>Net <b class=big>$5 for all of the tea</b></div>"],
      [sees({ testId: "sum" }, { text: "$5 for all of the tea" })]
    ],
    ["a lost session", "role-expired", "401", pay, [/<form.*/g, `<img src=${failing(401)}>`], pays],
    ["a login page", "role-expired", "/login", pay, redirect("/login"), pays],
    ["another page", "other-page", "/elsewhere", pay, redirect("/elsewhere"), pays],
    ["a disabled element", "not-a-locator", "disabled", pay, ["<button", "<button disabled"], pays],
    [
      "a locator that a negative assertion shares",
      "negative-assertion",
      "absent",
      pay.replace('onclick="', "$&this.remove();"),
      renamed,
      [...pays, sees({ testId: "pay" }, { visible: false })]
    ],
    [
      "a step that nothing checks",
      "asserts-nothing",
      'testId "pay"',
      pay,
      renamed,
      [sees(css("h1"), { text: "Shop" }), pays[0]]
    ],
    ["a button that no longer works", "still-fails", "output", pay, [/=pay.*">/g, "=buy>"], pays],
    ["a test that passes", "passes", "passes", pay, ["", ""], pays]
  ])("refuses %s", async (_, reason, words, body, edit, steps) => {
    expect(await repairAfter(body, edit, steps)).toMatchObject({ reason, message: expect.stringContaining(words) })
  })

  it("refuses a test with no passing run, and a mutating one without leave", async () => {
    expect((await repairAfter(pay, renamed, pays, { touches: undefined })).reason).toBe("no-record")
    expect((await repairAfter(pay, renamed, pays, { fields: { tags: ["mutating"] } })).reason).toBe("mutating")
  })

  it("is not put off by an error that the page always had", async () => {
    const repair = await repairAfter(`<script>throw Error('at ' + Date.now())</script>${pay}`, renamed, pays)
    expect(outline(repair)).toEqual([[{ testId: "buy" }]])
  })

  it("asks a chooser where nothing is alike enough, and flags its choice", async () => {
    const redesign = shell(`<div style="margin:400px 600px"><a href="#" ${does}>Finish your order</a></div>`)
    const choose = ({ options }) =>
      Effect.succeed(options.findIndex((it) => it.role === "link" && /Finish/.test(it.text)))
    const [[to, ...flags]] = outline(await repairAfter(pay, redesign, pays, { choose }))
    expect([to, flags.at(-1)]).toEqual([{ role: "link", name: "Finish your order" }, "model"])
  })
})

it("records no secret: none that is typed, named, sent by the app or cut short", async () => {
  const api = site.serve((response) =>
    response.setHeader("content-type", "application/json").end('{"apiKey":"open-sesame-42"}')
  )
  const body = `<label>Code <input type=password></label><b id=key></b> <i>sk_9fA3kq7Zp2Lx8Wm4Rt6Y</i>
    <a href="/reset/9f8e7d6c5b4a39281706?token=hush-hush">Reset</a>
    <p id=long>${"word ".repeat(36)}${secrets.PIN}</p><p id=kept>Your number is 4711</p>
    <script>fetch("${api}").then((it) => it.json()).then((it) => key.textContent = it.apiKey)</script>`
  const { touches } = await record(body, [
    sees(css("#key"), { empty: false, timeoutMs: 30_000 }),
    fill({ label: "Code" }, "{{secret.PIN}}"),
    { action: "store", as: "number", target: css("#kept"), regex: "\\d+", secret: true },
    ...[css("#long"), css("i"), { text: "Reset" }].map((it) => sees(it, { visible: true }))
  ])
  expect(touches.elements.map((it) => it.fingerprint.tag)).toEqual(["b", "input", "p", "p", "i", "a"])
  const texts = JSON.stringify(touches, (key, value) => (key === "peers" || key === "box" ? undefined : value))
  expect(texts).not.toMatch(/sesame|correct|horse|4711|9fA3|9f8e7d|hush/)
})
