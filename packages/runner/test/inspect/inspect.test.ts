import { afterAll, describe, expect, it } from "vitest"
import { createRunner } from "../../src/createRunner.ts"
import { button, click, fill, goto, sees, startSite } from "../steps/stage.ts"

const site = await startSite()
const runner = createRunner({ baseUrl: site.url, secrets: { PIN: "open-sesame-now" }, workers: 1, evidence: "never" })
afterAll(() => runner.close())
const open = (html) => goto(site.serve(html))
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("")
const targetsOf = ({ page }) => page.elements.map(({ target }) => target)

describe("inspecting a page", () => {
  it("lists what the steps leave, with targets that steps can use", async () => {
    const data = site.serve((response) => response.end("Saved"))
    const steps = [
      open(`<title>Form</title><label>Size <select><option>S<option>L</select></label><input type=email placeholder=Mail required>
        <div role=menuitem><a href="/help?t=1">Help</a></div><div style="cursor: pointer"><b>More</b></div>
        <button onclick="fetch('${data}').then((it) => it.text()).then((it) => (out.textContent = it))">Save</button><p role=status id=out></p>`),
      click(button("Save")),
      sees({ role: "status" }, { text: "Saved" })
    ]
    const run = await runner.inspect(steps)
    expect(run.page).toMatchObject({ title: "Form", omitted: 0 })
    expect(run.page.elements).toEqual([
      { target: { role: "combobox", name: "Size" }, options: ["S", "L"] },
      { target: { role: "textbox", name: "Mail" }, kind: "email", states: ["required"] },
      { target: { role: "link", name: "Help" }, href: "/help" },
      { target: { text: "More" }, kind: "clickable" },
      { target: button("Save") },
      { target: { role: "status" }, text: "Saved" }
    ])
    expect((await runner.run([...steps, ...targetsOf(run).map((it) => sees(it, { count: 1 }))])).status).toBe("passed")
  })

  it("keeps the form and a sample of each long list when it must cut, and can be narrowed", async () => {
    const steps = [
      open(`<nav>${times(80, (at) => `<a href=/${at}>Page ${at}</a> `)}</nav>
        <table>${times(80, (at) => `<tr><td>User ${at}.<td><button>Edit</button>`)}</table>
        <form data-testid=new>${times(6, (at) => `<label>Field ${at} <input></label>`)}<button>Add</button></form>`)
    ]
    const edit = (at) => ({ ...button("Edit"), within: { role: "row", hasText: `User ${at}.` } })
    const whole = await runner.inspect(steps, { limit: 30 })
    expect([whole.page.elements.length, whole.page.omitted]).toEqual([30, 218])
    expect(targetsOf(whole)).toEqual(
      expect.arrayContaining([edit(0), button("Add"), { role: "textbox", name: "Field 5" }])
    )
    expect(targetsOf(await runner.inspect(steps, { search: "edit 71" }))).toEqual([edit(71)])
    expect(targetsOf(await runner.inspect(steps, { within: { testId: "new" }, controlsOnly: true }))).toHaveLength(7)
    expect(await runner.inspect(steps, { within: { testId: "old" } })).toMatchObject({ status: "error", code: "usage" })
  })

  it("cuts the page's header before its content", async () => {
    const steps = [open("<header><a href=/a>Home</a> <a href=/b>Help</a></header><main><button>Pay</button></main>")]
    expect(targetsOf(await runner.inspect(steps, { controlsOnly: true, limit: 1 }))).toEqual([button("Pay")])
  })

  it("waits for a page that draws itself after it has loaded, and not for ever for one that never rests", async () => {
    const label = site.serve((response) => setTimeout(() => response.end("Pay"), 250))
    const late = `<p>Loading</p><script>fetch("${label}").then((it) => it.text()).then((it) => (document.body.innerHTML = \`<button>\${it}</button>\`))</script>`
    expect(targetsOf(await runner.inspect([open(late)]))).toEqual([button("Pay")])
    const polling = `<button>Pay</button><script>fetch("${site.serve(() => {})}")</script>`
    expect(targetsOf(await runner.inspect([open(polling)]))).toEqual([button("Pay")])
  })

  it("names test ids by the attribute that the page uses, and lists a card's words once", async () => {
    const card = (at) => `<li data-cy="card ${at}"><a href=/${at}>Tea ${at}</a> <p>Green</p>`
    const steps = [open(`<ul>${times(2, card)}</ul>`)]
    const targets = targetsOf(await runner.inspect(steps))
    expect(targets).toEqual(
      [0, 1].flatMap((at) => [{ css: `[data-cy="card ${at}"]` }, { role: "link", name: `Tea ${at}` }])
    )
    expect((await runner.run([...steps, ...targets.map((it) => sees(it, { count: 1 }))])).status).toBe("passed")
  })

  it("shows the page on which a step failed", async () => {
    const run = await runner.inspect([
      open("<button>Pay</button>"),
      click(button("Buy"), { timeoutMs: 50 }),
      goto("/echo")
    ])
    expect([run.status, targetsOf(run)]).toEqual(["failed", [button("Pay")]])
  })

  it("tells no secret that the page shows, not even to a search", async () => {
    const steps = [
      open(`<input aria-label=Pin oninput="out.textContent = 'Hi ' + value"><button id=out></button><p id=jar></p>
        <script>jar.append(document.cookie = "sid=q8Zr4Lm2Xv9Tb6Kd3Wn7")</script>`),
      fill({ label: "Pin" }, "{{secret.PIN}}")
    ]
    const run = await runner.inspect(steps)
    expect(run.page.elements).toContainEqual({ target: { css: "#out" }, kind: "button", text: "Hi ***" })
    expect(JSON.stringify(run)).not.toMatch(/sesame|q8Zr/)
    expect((await runner.inspect(steps, { search: "open-ses" })).page).toMatchObject({ elements: [], omitted: 0 })
  })
})
