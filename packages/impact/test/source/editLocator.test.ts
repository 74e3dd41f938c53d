// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source code
import { posix } from "node:path"
import { editLocator, Overlay, Scripts } from "@vera/impact/source"
import { describe, expect, it } from "vitest"

/** `^` stands before the call to edit. Gives the files after the edit, or the refusal. */
const edit = (marked, target, others = {}, options = {}) => {
  const lines = marked.slice(0, marked.indexOf("^")).split(/\r?\n/)
  const files = { "a.ts": marked.replace("^", ""), ...others }
  const scripts = new Scripts({
    list: () => Object.keys(files),
    read: (file) => files[file],
    resolve: (_, name) => `${posix.basename(name)}.ts`
  })
  const site = { file: "a.ts", line: lines.length, column: lines.at(-1).length + 1 }
  const result = editLocator(scripts, site, target, { testIdAttribute: "data-qa", ...options })
  return result._tag === "Refused" ? result.message : Object.fromEntries(new Overlay(scripts, [result.splice]).texts)
}

const pay = { role: "button", name: "Pay" }

describe("editing a locator", () => {
  it.each([
    ["page.^getByTestId('a').click()", { testId: "b" }, "page.getByTestId('b').click()"],
    ["page.^getByLabel(`a`)", { label: "${b}`" }, "page.getByLabel(`\\${b}\\``)"],
    ["page.^getByText('a')", { text: "it's\n\\" }, "page.getByText('it\\'s\\n\\\\')"],
    ['p.^getByRole("button", {\n  name: "Buy", // why\n})', pay, 'p.getByRole("button", {\n  name: "Pay", // why\n})'],
    ["p.^getByRole('button', {name: /buy/i})", pay, "p.getByRole('button', {name: 'Pay'})"],
    ["p.^getByRole('link', { name: 'Pay' })", pay, "p.getByRole('button', { name: 'Pay' })"],
    [
      "p.^getByTestId('a').fill('x', {force: true})",
      pay,
      "p.getByRole('button', {name: 'Pay'}).fill('x', {force: true})"
    ],
    [
      "p.getByTestId('a').^locator('.b').first()",
      { label: "B", exact: true },
      "p.getByTestId('a').getByLabel('B', { exact: true }).first()"
    ],
    ["p.^locator('[data-qa=\"a\"]')", { testId: "b" }, "p.locator('[data-qa=\"b\"]')"],
    ["p.^locator('.a', { hasText: name })", { testId: "b" }, "p.locator('[data-qa=\"b\"]', { hasText: name })"],
    ['page.^click("#buy", { force: true })', pay, "page.click(\"role=button[name='Pay']\", { force: true })"],
    [
      "p.^getByTestId('a')",
      { ...pay, within: { role: "row", hasText: "Tea" } },
      "p.getByRole('row').filter({ hasText: 'Tea' }).getByRole('button', { name: 'Pay' })"
    ],
    [
      "\uFEFF// é😀\r\nawait p\r\n\t.^getByTestId('a')\r\n",
      { testId: "ü" },
      "\uFEFF// é😀\r\nawait p\r\n\t.getByTestId('ü')\r\n"
    ],
    [
      "const ids = { a: 'a' } as const\np.^getByTestId(ids.a)",
      { testId: "b" },
      "const ids = { a: 'b' } as const\np.getByTestId(ids.a)"
    ],
    [
      "class A { s = '#a'; go() { this.p.^click(this.s) } }",
      { css: "#b" },
      "class A { s = '#b'; go() { this.p.click(this.s) } }"
    ],
    ["const id = 'a'\np.^getByTestId(id)", pay, "const id = 'a'\np.getByRole('button', { name: 'Pay' })"]
  ])("changes no more than it must in %j", (before, target, after) => {
    expect(edit(before, target)).toEqual({ "a.ts": after })
  })

  it("follows a constant through imports, unless the app reads it too", () => {
    const spec = 'import * as all from "./index"\np.^getByTestId(all.Ids.pay)'
    const others = { "index.ts": 'export * from "./ids"', "ids.ts": "export enum Ids { pay = 'a' }" }
    expect(edit(spec, { testId: "b" }, others)).toEqual({ "ids.ts": "export enum Ids { pay = 'b' }" })
    expect(edit(spec, { testId: "b" }, others, { isOfApp: () => true })).toEqual({
      "a.ts": 'import * as all from "./index"\np.getByTestId("b")'
    })
  })

  it("leaves a constant that is also typed or expected, in any file", () => {
    const uses = [
      "expect(h).toHaveText(name)",
      "box.fill(name)",
      "p.goto(`/${name}`)",
      "rows.filter({ hasText: name })"
    ]
    for (const use of uses)
      expect(edit(`const name = 'Buy'\np.^getByRole('button', { name })\n${use}`, pay)).toEqual({
        "a.ts": `const name = 'Buy'\np.getByRole('button', { name: 'Pay' })\n${use}`
      })
    const spec = "import { ids } from './ids'\np.^getByTestId(ids.tab)"
    const withOther = (use) => ({
      "ids.ts": "export const ids = { tab: 'a' }",
      "b.ts": `import { ids } from './ids'\n${use}`
    })
    expect(edit(spec, { testId: "b" }, withOther("expect(p).toHaveURL(ids.tab)"))).toEqual({
      "a.ts": spec.replace("^", "").replace("ids.tab", "'b'")
    })
    expect(edit(spec, { testId: "b" }, withOther("p.getByTestId(ids.tab).click()"))).toEqual({
      "ids.ts": "export const ids = { tab: 'b' }"
    })
  })

  it.each([
    ["const field = (name) => p.^getByLabel(name)", /getByLabel\(name\) at a.ts:1 is computed/],
    ["const id = 'a'\nconst row = (id) => p.^getByTestId(id)", /is computed/],
    ["p.^getByTestId(`row-${id}`)", /is computed/],
    ["let id = 'a'\np.^getByTestId(id)", /is computed/],
    ["p.^getByRole('button', { ...options })", /is computed/],
    ["p.^getByRole('checkbox', { checked: true })", /asks for `checked`/],
    ["p^['getByTestId']('a')", /not made by a plain call/],
    ["page.^fill('#a', 'x')", /cannot find an element by its label/],
    ["p.^getByTestId('a'", /cannot be read/]
  ])("refuses %j", (code, message) => {
    expect(edit(code, { label: "B" })).toMatch(message)
  })

  it("places a call of an edited file where it is on the disk", () => {
    const scripts = new Scripts({ read: () => "a(\n1).b()\nc()", resolve: () => undefined })
    const overlay = new Overlay(scripts, [{ file: "a.ts", start: 0, before: "a(\n1)", after: "x().y()" }])
    const places = [
      [1, 5],
      [1, 9],
      [2, 1]
    ].map(([line, column]) => overlay.onDisk({ file: "a.ts", line, column }))
    expect(places.map(({ line, column }) => [line, column])).toEqual([
      [1, 1],
      [2, 4],
      [3, 1]
    ])
  })
})
