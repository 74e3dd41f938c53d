import { describe, expect, it } from "vitest"
import { lostSelectors } from "../../src/selectors/lostSelectors.ts"
import { offeredValues } from "../../src/selectors/offeredValues.ts"
import { usedSelectors } from "../../src/selectors/usedSelectors.ts"

// `§{x}` stands for an interpolation in the source under test.
const code = (text: string) => text.replaceAll("§", "$")
const used = (spec: string) => usedSelectors("a.spec.ts", code(spec))
const offered = (path: string, text: string) => offeredValues(path, code(text), ["data-qa"])
const lost = (spec: string, path: string, before: string, after: string) =>
  lostSelectors(offered(path, before), offered(path, after), used(spec)).map(({ selector }) => selector.value)

describe("a spec's selectors", () => {
  it.each<[string, string[]]>([
    ['page.getByTestId("a").getByLabel(" E  mail", { exact: true })', ["label exact E mail", "test-id exact a"]],
    [
      'page.getByRole("button", { name: /sa?ve/i }).filter({ hasText: "x" })',
      ["text regexp sa?ve", "text substring x"]
    ],
    ["page.getByTestId(`row-§{id}`); page.getByTestId(`§{id}-row`)", ["test-id prefix row-"]],
    ["page.locator('#a .b:not(.c) [data-testid^=d]')", ["class exact b", "id exact a", "test-id prefix d"]],
    ['page.click(\'text="Go" >> b:has-text("A, b")\')', ["text exact Go", "text substring A, b"]],
    ['page.fill("#a", "#b"); field.fill("#c", {}); page.locator("//a[@id]")', ["id exact a"]],
    [
      "page.goto(`§{base}/a/§{id}?q`); request.post('http://x/api/b'); map.get('/c')",
      ["route exact /a/*", "route exact /api/b"]
    ],
    ['const ids = { a: "x" } as const; const b = `§{ids.a}-y`; page.getByTestId(b)', ["test-id exact x-y"]],
    ['const id = "x"; const f = (id) => page.getByTestId(id); const a = b, b = a; page.getByText(a)', []],
    ['class P { id = "#x"; f() { this.page.click(this.id) } }', ["id exact x"]]
  ])("%s", (spec, found) =>
    expect(
      used(spec)
        .map(({ kind, match, value }) => `${kind} ${match} ${value}`)
        .sort()
    ).toEqual(found)
  )
})

describe("renaming a value loses its selector", () => {
  it.each([
    ['getByTestId("old")', "a.tsx", '<a data-testid="old" />'],
    ['getByTestId("old")', "a.tsx", '<A icon={<B inputTestId={x ? "old" : "b"} />} />'],
    ['getByTestId("old-7")', "a.tsx", "<a data-qa={`old-§{id}`} />"],
    ["getByTestId(`old-§{id}`)", "a.vue", "<c-a :test-id=\"'old-' + id\" />"],
    ['getByTestId("old-7")', "a.svelte", '<a data-testid="old-{id}" />'],
    ['getByTestId("old")', "a.py", 'Input(attrs={"data-testid": "old"})'],
    ['locator("#old")', "a.html", "<p>It's <a id='old'>"],
    ['locator(".old")', "a.vue", '<a class="b" :class="{ old: x }" />'],
    ['getByText("THE OLD & new")', "a.jinja", "<p>{{ x }} the\r\n old &amp; new</p>"],
    ['getByLabel("Née old")', "en.json", '{ "a": "N\\u00e9e old {{n}}" }'],
    ['getByRole("link", { name: /very old/i })', "en.yml", "a:\n  b: Very old"],
    ['getByPlaceholder("old")', "a.html", '<input placeholder="old">'],
    ['goto("/old/7")', "a.tsx", '<Route path="/old/:id" /><Route path="*" />'],
    ['goto("/api/old/7")', "a.py", '@app.get("/old/{id}")']
  ])("%s in %s: %s", (call, path, source) => {
    expect(lost(`page.${call}`, path, source, source.replace("old", "other"))).toHaveLength(1)
    expect(lost(`page.${call}`, path, source, `\n${source}`)).toEqual([])
  })
})

it("keeps a selector that something still satisfies", () => {
  const before = '<a data-testid="save">Save</a>'
  expect(lost('page.getByTestId("save")', "a.tsx", before, 'const id = "save"; <a data-testid={id} />')).toEqual([])
  expect(lost('page.getByText("save")', "a.tsx", before, "<a>Save all</a>")).toEqual([])
  expect(lost('page.getByText("Save", { exact: true })', "a.tsx", before, "<a>Save all</a>")).toEqual(["Save"])
  expect(lost('page.getByText("Save")', "a.tsx", "// Save it\nconsole.log('Save it')", "")).toEqual([])
})

it("is not fooled by a comment or by a computed id that was always there", () => {
  const row = "<a data-testid={`task-§{id}`} />"
  const title = '<b data-testid="task-title" />'
  expect(lost('page.getByTestId("task-title")', "a.tsx", row + title, `${row}{/* ${title} */}`)).toEqual(["task-title"])
})

it("says where both sides are", () => {
  expect(
    lostSelectors(offered("a.vue", '\r\n\r\n<a test-id="x" />'), [], used('// é\npage\n.getByTestId("x")'))
  ).toEqual([
    {
      selector: { kind: "test-id", value: "x", match: "exact", line: 3 },
      offered: { kind: "test-id", value: "x", path: "a.vue", line: 3 }
    }
  ])
})
