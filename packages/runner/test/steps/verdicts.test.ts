import { expect as playwright } from "@playwright/test"
import { describe, expect, it } from "vitest"
import { button, click, css, fill, goto, runnerFor, sees, startBrowser, startSite } from "./stage.ts"

const [site, other, browser] = await Promise.all([startSite(), startSite("localhost"), startBrowser()])
const framed =
  other.url + other.serve(`<button onclick="this.textContent='Done'">Inner</button><input aria-label=Card>`)
const path = site.serve(`<title>  The   shop </title>
  <h1 id=head class="big red" data-qa='a"b' style="color:red">  Hello\n   <b>wor\u200bld</b><script>1</script></h1>
  <ul><li>One</li><li>Two <i>x</i></li><li hidden>Three</li></ul>
  <label id=name>Name <input value=" Ann "></label><input id=ro readonly><input type=submit value=Send>
  <fieldset disabled><button>Off</button></fieldset><div role=button aria-disabled=true>Aria</div>
  <label>Agree <input type=checkbox checked></label><p id=blank> </p><p id=far style="margin-top:3000px">Far</p>
  <select multiple><option selected>a</option><option>b</option><option selected>c</option></select>
  <div id=host>Light</div><iframe id=shown src="${framed}"></iframe><iframe id=hid hidden src="${framed}"></iframe>
  <script>host.attachShadow({mode:"open"}).innerHTML="<em>Dark</em>"; head.custom={n:1}; ro.focus()</script>`)

const [none, head, items] = [css("#none"), css("#head"), css("li")]
/** A check, and the assertion that says the same in Playwright. */
const cases = [
  [head, { text: "Hello world" }, (it) => it.toHaveText("Hello world")],
  [head, { text: " Hello   world" }, (it) => it.toHaveText(" Hello   world")],
  [head, { text: "Hello" }, (it) => it.toHaveText("Hello")],
  [head, { text: { contains: "LO W", ignoreCase: true } }, (it) => it.toContainText("LO W", { ignoreCase: true })],
  [head, { text: { regex: "^Hello" } }, (it) => it.toHaveText(/^Hello/)],
  [head, { text: { regex: "o\\n\\s+w" } }, (it) => it.toHaveText(/o\n\s+w/)],
  [none, { text: { not: "x" } }, (it) => it.not.toHaveText("x")],
  [none, { text: "" }, (it) => it.toHaveText("")],
  [none, { text: [] }, (it) => it.toHaveText([])],
  [none, { visible: false }, (it) => it.toBeHidden()],
  [none, { attached: false }, (it) => it.not.toBeAttached()],
  [none, { inViewport: false }, (it) => it.not.toBeInViewport()],
  [none, { enabled: false }, (it) => it.toBeDisabled()],
  [none, { checked: false }, (it) => it.not.toBeChecked()],
  [none, { attribute: { x: { exists: false } } }, (it) => it.not.toHaveAttribute("x")],
  [none, { count: 0 }, (it) => it.toHaveCount(0)],
  [items, { count: 3 }, (it) => it.toHaveCount(3)],
  [items, { visible: true }, (it) => it.toBeVisible()],
  [items, { visible: false }, (it) => it.toBeHidden()],
  [items, { text: { contains: "One" } }, (it) => it.toContainText("One")],
  [items, { text: ["One", { regex: "^Two" }, "Three"] }, (it) => it.toHaveText(["One", /^Two/, "Three"])],
  [items, { text: ["One", "Two x"] }, (it) => it.toHaveText(["One", "Two x"])],
  [items, { text: { contains: ["On", { regex: "ree" }] } }, (it) => it.toContainText(["On", /ree/])],
  [items, { text: { contains: ["Three", "One"] } }, (it) => it.toContainText(["Three", "One"])],
  [css("#host"), { text: "LightDark" }, (it) => it.toHaveText("LightDark")],
  [css("[type=submit]"), { text: "Send" }, (it) => it.toHaveText("Send")],
  [css("#name"), { value: " Ann " }, (it) => it.toHaveValue(" Ann ")],
  [css("#name"), { value: "Ann" }, (it) => it.toHaveValue("Ann")],
  [head, { value: { not: "x" } }, (it) => it.not.toHaveValue("x")],
  [css("select"), { value: ["a", "c"] }, (it) => it.toHaveValues(["a", "c"])],
  [css("fieldset button"), { enabled: false }, (it) => it.toBeDisabled()],
  [css("[role=button]"), { enabled: true }, (it) => it.toBeEnabled()],
  [css("#ro"), { editable: false }, (it) => it.not.toBeEditable()],
  [head, { editable: false }, (it) => it.not.toBeEditable()],
  [css("label:has([type=checkbox])"), { checked: true }, (it) => it.toBeChecked()],
  [head, { checked: false }, (it) => it.not.toBeChecked()],
  [css("#ro"), { focused: true }, (it) => it.toBeFocused()],
  [css("#blank"), { empty: true }, (it) => it.toBeEmpty()],
  [css("#blank"), { visible: true }, (it) => it.toBeVisible()],
  [css("#far"), { inViewport: false }, (it) => it.not.toBeInViewport()],
  [head, { attribute: { lang: { not: "en" } } }, (it) => it.not.toHaveAttribute("lang", "en")],
  [head, { attribute: { lang: "" } }, (it) => it.toHaveAttribute("lang", "")],
  [head, { css: { color: "rgb(255, 0, 0)" } }, (it) => it.toHaveCSS("color", "rgb(255, 0, 0)")],
  [head, { property: { "custom.n": 1 } }, (it) => it.toHaveJSProperty("custom.n", 1)],
  [head, { property: { "custom.n": "1" } }, (it) => it.toHaveJSProperty("custom.n", "1")],
  [head, { hasClass: { re: true } }, (it) => it.toContainClass("re")],
  [{ ...css("button"), frame: css("#shown") }, { visible: true }, (it) => it.toBeVisible()],
  [{ ...css("button"), frame: css("#hid") }, { visible: true }, (it) => it.toBeVisible()],
  [{ ...css("button"), frame: css("#gone") }, { visible: false }, (it) => it.toBeHidden()],
  [{ ...css("button"), frame: css("iframe") }, { text: "Inner" }, (it) => it.toHaveText("Inner")]
]

const newPage = async (isPublic) => {
  const page = await (await browser.newContext()).newPage()
  // A page with a locator handler is driven through public calls, as another Playwright's page is.
  if (isPublic) await page.addLocatorHandler(page.locator("#never"), async () => {})
  return page
}

const reference = await newPage(false)
await reference.goto(site.url + path)
const verdicts = await Promise.all(
  cases.map(async ([{ css, frame }, , assert]) => {
    const locator = (frame ? reference.frameLocator(frame.css) : reference).locator(css)
    return assert(playwright.configure({ timeout: 2500 })(locator)).then(
      () => true,
      () => false
    )
  })
)

describe.each([
  ["its own page", false],
  ["a page that allows only public calls", true]
])("on %s", async (_, isPublic) => {
  const page = await newPage(isPublic)
  const run = runnerFor(site, page)
  const failureOf = async (html, ...steps) => (await run([goto(site.serve(html)), ...steps])).failure

  it("every assertion has Playwright's verdict", async () => {
    await run([goto(path)])
    const disagreements = []
    for (const [index, [target, checks]] of cases.entries()) {
      const { failure } = await run([sees(target, { ...checks, timeoutMs: 0 })])
      if (!failure !== verdicts[index]) disagreements.push({ target, checks, failure })
    }
    expect(disagreements).toEqual([])
    expect(verdicts.filter(Boolean).length).toBeGreaterThan(20)
    expect(verdicts.filter((passed) => !passed).length).toBeGreaterThan(15)
  })

  it("every kind of target finds its element", async () => {
    const one = (target, text) => sees(target, { text })
    const { failure } = await run({
      testIdAttribute: "data-qa",
      steps: [
        goto(path),
        { action: "expect", url: path, title: "The shop" },
        one({ testId: 'a"b' }, "Hello world"),
        one({ testId: { regex: '^a"' } }, "Hello world"),
        one({ role: "heading", level: 1, name: { regex: "hello", flags: "i" } }, "Hello world"),
        one({ text: "dark" }, "Dark"),
        one({ xpath: "(//li)[2]" }, "Two x"),
        one({ selector: "ul >> text=One" }, "One"),
        one({ role: "listitem", has: css("i") }, "Two x"),
        one({ within: items, hasNot: css("i"), visible: true }, "One"),
        one({ ...items, nth: -1 }, "Three"),
        one({ ...items, and: { text: "One" } }, "One"),
        one({ ...none, or: css("#far") }, "Far"),
        sees({ label: "name", exact: true }, { count: 0 }),
        fill({ label: "Card", frame: css("#shown") }, "4242"),
        click({ ...button("Inner"), or: button("Other"), frame: css("#shown") }),
        one({ ...css("button"), within: { ...css("body"), has: css("input"), frame: css("#shown") } }, "Done")
      ]
    })
    expect(failure).toBeUndefined()
  })

  it("actions and assertions wait for what comes late, across a navigation too", async () => {
    const next = site.serve(`<input disabled><p></p><script>const field = document.querySelector("input")
      setTimeout(() => field.disabled = false, 80)
      field.oninput = () => setTimeout(() => document.querySelector("p").textContent = field.value, 80)</script>`)
    const html = `<script>setTimeout(() => document.body.innerHTML =
      '<button onclick="setTimeout(() => location = \\'${next}\\', 50)">Go</button>', 80)</script><body>`
    const steps = [click(button("Go")), fill(css("input"), "hé 😀"), sees(css("p"), { text: "hé 😀" })]
    expect(await failureOf(html, ...steps)).toBeUndefined()
  })

  it("a page that is being left is not judged", async () => {
    const slow = site.serve((response) =>
      setTimeout(() => response.setHeader("content-type", "text/html").end("<p>Error</p>"), 200)
    )
    const failure = await failureOf(
      `<a href="${slow}">Go</a>`,
      click({ role: "link" }),
      sees(css("p"), { visible: false, timeoutMs: 0 })
    )
    expect(failure).toMatchObject({ kind: "assertion", seen: "visible" })
  })

  it("a click waits for a cover to go, for movement to end, and scrolls", async () => {
    const html = `<style>@keyframes slide { from { margin-left: 400px } }</style>
      <button style="animation: slide .2s" onclick="log.append(getComputedStyle(this).marginLeft)">Moving</button>
      <button onclick="log.append(' covered')">Covered</button><p id=log></p>
      <button style="margin-top:4000px" onclick="log.append(' far')">Far</button>
      <div id=cover hidden style="position:fixed;inset:0" onclick="log.append(' wrong')"></div>
      <script>document.querySelector("button").addEventListener("click", () => {
        cover.hidden = false; setTimeout(() => cover.remove(), 150) })</script>`
    const steps = ["Moving", "Covered", "Far"].map((name) => click(button(name)))
    expect(await failureOf(html, ...steps, sees(css("#log"), { text: "0px covered far" }))).toBeUndefined()
  })

  it("a click never lands on what slips under the pointer", async () => {
    const html = `<button onclick="log.append('right')">Go</button><p id=log></p>
      <div id=cover hidden style="position:fixed;inset:0" onclick="log.append('wrong')"></div>
      <script>addEventListener("mousemove", () => { cover.hidden = false; setTimeout(() => cover.remove(), 200) }, { once: true })</script>`
    expect(await failureOf(html, click(button("Go")), sees(css("#log"), { text: "right" }))).toBeUndefined()
  })

  it("an element that cannot be used says why", async () => {
    const html = `<button disabled>Off</button><button hidden>Gone</button><input readonly><h1>Title</h1>
      <div inert><textarea></textarea></div><select><option>a</option></select>
      <p style="position:relative"><button>Under</button><span class=veil style="position:absolute;inset:0"></span></p>`
    const why = async (step, timeoutMs = 50) => (await failureOf(html, { ...step, timeoutMs }))?.message
    expect(await why(click(button("Off")))).toBe('Cannot use button "Off": it is disabled.')
    expect(await why(click({ text: "Gone" }))).toMatch(/it is not visible/)
    expect(await why(fill(css("input"), "x"))).toMatch(/it is read-only/)
    expect(await why(fill(css("h1"), "x"))).toMatch(/not an <input>/)
    if (isPublic) return
    expect(await why(fill(css("textarea"), "x"), 700)).toMatch(/it is inert/)
    expect(await why({ action: "select", target: css("select"), value: "z" }, 700)).toMatch(/no such option/)
    expect(await why(click(button("Under")), 1500)).toMatch(/covered by <span class="veil">/)
  })
})
