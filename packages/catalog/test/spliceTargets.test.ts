import { applySplices } from "@vera/core/repair"
import { valueAt } from "@vera/core/steps"
import * as Either from "effect/Either"
import { describe, expect, it } from "vitest"
import { StepLibrary, spliceTargets } from "../src/steps/index.ts"

const edit = (name, content, ...targets) => {
  const loaded = Either.getOrThrow(new StepLibrary(import.meta.dirname).load({ name, content }, () => []))
  const changes = targets.map((to, at) => {
    const path = ["steps", at, "target"]
    return { path, to, from: valueAt(loaded.test, path.map(String)) }
  })
  const splices = spliceTargets(loaded, changes)
  return splices && applySplices(content, splices)
}
const pay = { role: "button", name: "Pay" }

describe("editing a target in a step file", () => {
  it.each([
    ["a quoted value", "{ testId: 'a' } # why", { testId: "it's" }, "{ testId: 'it''s' } # why"],
    ["a value that needs quotes", "{ text: a }", { text: "true" }, '{ text: "true" }'],
    ["a flow map that grows", "{ css: a, nth: 0 }", { ...pay, nth: 0 }, "{ role: button, name: Pay, nth: 0 }"],
    ["a flow map that shrinks", "{ role: link, name: Zoë }", { testId: "é" }, "{ testId: é }"],
    ["a field that is added", "{ text: a }", { text: "a", exact: true }, "{ text: a, exact: true }"],
    [
      "a block map that grows",
      "\n    # old\n    css: a # why\n    nth: 0",
      { ...pay, nth: 0 },
      "\n    # old\n    role: button\n    name: Pay # why\n    nth: 0"
    ],
    [
      "a block map that shrinks",
      "\n    role: link\n    name: a\n    nth: 0",
      { css: "#a", nth: 0 },
      '\n    css: "#a"\n    nth: 0'
    ],
    [
      "a container",
      "{ text: a, within: { testId: b, hasText: {{x}} } }",
      { text: "a", within: { role: "row", hasText: "{{x}}" } },
      "{ text: a, within: { role: row, hasText: {{x}} } }"
    ]
  ])("changes only what differs in %s, with either line end", (_, before, to, after) => {
    for (const end of ["\n", "\r\n"]) {
      const file = (target) =>
        `# Top\n- action: click\n  target: ${target}\n\n- { action: reload }\n`.replaceAll("\n", end)
      expect(edit("a.yaml", file(before), to)).toBe(file(after))
    }
  })

  it("keeps the layout and comments of JSON", () => {
    const file = (fields) =>
      `{"steps":[\r\n\t{ "action": "click", /* x */ "target": {\r\n\t\t${fields.join(",\r\n\t\t")}\r\n\t}}, // y\r\n]}`
    const [one, two] = [file(['"testId": "a"']), file(['"role": "button"', '"name": "Pay"'])]
    expect(edit("a.json", one, pay)).toBe(two)
    expect(edit("a.json", two, { testId: "a" })).toBe(one)
  })

  it("edits an anchor only when every use of it is to change", () => {
    const file = (id) => `- { action: click, target: &it { testId: ${id} } }\n- { action: hover, target: *it }\n`
    expect(edit("a.yaml", file("a"), { testId: "b" })).toBeUndefined()
    expect(edit("a.yaml", file("a"), { testId: "b" }, { testId: "b" })).toBe(file("b"))
  })
})
