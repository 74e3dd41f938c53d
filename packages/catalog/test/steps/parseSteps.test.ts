import { Either } from "effect"
import { describe, expect, it } from "vitest"
import { decodeSteps, parseSteps } from "../../src/steps/index.ts"

const read = (content, name = "pay.yaml") => Either.getOrThrowWith(parseSteps(content, name), (error) => error)
const refusal = (content, name = "pay.yaml") => Either.getOrThrow(Either.flip(parseSteps(content, name))).message
const fill = (value) => `- action: fill\n  target: { label: Code }\n  value: ${value}\n`
const goto = { action: "goto", url: "/é" }

it("reads an object or a bare list, in JSON with comments or in YAML, as editors save them", () => {
  const test = { name: "pay", steps: [goto] }
  for (const [content, name] of [
    [JSON.stringify(test), "other.json"],
    [Buffer.from('\uFEFF[\r\n  // first\r\n  { "action": "goto", "url": "/é", },\r\n]\r\n'), "a/pay.json"],
    ["\uFEFF---\r\nsteps:\r\n- action: goto # first\r\n  url: /é\r\n", "a\\pay.YML"],
    ["- action: goto\r  url: /é\r", "pay"],
    [` ${JSON.stringify([goto])}`, "pay"]
  ])
    expect(read(content, name)).toEqual(test)
  expect(decodeSteps([{ ...goto, note: undefined }], "pay")).toEqual(Either.right(test))
})

it("tells every mistake of a file at once, each with its position and the nearest name", () => {
  const text = `{ "name": "Pay", "tag": [],
  "steps": [
    { "action": "clik", "target": { "lable": "Pay" } },
    { "action": "navigate" },
    { "action": "click", "target": "#pay", "button": "midle", "count": 11 },
    { "action": "goto", "url": "/", "url": "/cart" } ] }`
  expect(refusal(text, "pay.json").split("\n")).toEqual([
    'pay.json:1:18: It has an unknown field "tag". Did you mean "tags"?',
    'pay.json:3:17: "steps[0]" has an unknown action "clik". Did you mean "click"?',
    'pay.json:3:37: "steps[0].target" has an unknown field "lable". Did you mean "label"?',
    'pay.json:4:5: "steps[1]" needs the field "url".',
    'pay.json:4:17: "steps[1]" has an unknown action "navigate". Did you mean "goto"?',
    'pay.json:5:36: "steps[2].target" must be an object, not text.',
    'pay.json:5:54: "steps[2].button" has an unknown value "midle". Did you mean "middle"?',
    'pay.json:5:72: "steps[2].count" must be a number between 1 and 10.',
    'pay.json:6:37: "steps[3].url" is given twice. Remove one.'
  ])
})

describe("YAML as people type it", () => {
  it.each([
    ...["12345", "007", "1.50", "1e3", "0x1F", "+4930123", "4242424242424242424", "yes", "True", "null", "12:30"],
    ...["2027-01-04", "{{name}}", "{{first}} {{last}}", "{{base}}/items/{{ids[0]}}"]
  ])("fills in %s as it is written", (value) => {
    expect(read(fill(value)).steps[0].value).toBe(value)
  })

  it("keeps a value's type where the type matters", () => {
    const { steps, variables } = read(`variables: { zip: 01234, price: 9.90, count: 3 }
steps:
  - { action: expect, target: { css: [type=submit] }, text: 1.50, count: 2, visible: yes, value: {{zip}} }
  - { action: http, url: /pay, json: { price: 9.90, gift: true }, expect: { status: 201 } }`)
    expect(variables).toEqual({ zip: "01234", price: "9.90", count: 3 })
    expect(steps).toEqual([
      { action: "expect", target: { css: "[type=submit]" }, text: "1.50", count: 2, visible: true, value: "{{zip}}" },
      { action: "http", url: "/pay", json: { price: 9.9, gift: true }, expect: { status: 201 } }
    ])
  })

  it("follows aliases and merges", () => {
    const { steps } = read("- &pay { action: click, target: { text: Pay } }\n- *pay\n- { <<: *pay, action: hover }")
    expect(steps.map((it) => `${it.action} ${it.target.text}`)).toEqual(["click Pay", "click Pay", "hover Pay"])
  })

  it.each([
    [fill("#hunter2"), /3:10: YAML reads all from # on as a comment/],
    [fill("hunter2 #1"), /3:10: YAML reads all from # on as a comment/],
    ["- { action: click, target: { css: #hunter2 } }\n- action: back", /1:35: YAML reads all from # on/],
    [fill("*hunter2"), /3:10: .* is an alias/],
    [fill("!hunter2"), /3:10: .* is a tag/],
    [fill("&hunter2"), /3:\d+: "\[0\].value" has no value/],
    [fill("@hunter2"), /3:10: .*Put the value in quotes/],
    [fill("a: hunter2"), /3:10: .*holds ": " and needs quotes/],
    [fill('"hunter2\\d"'), /3:\d+: .*backslash/],
    [fill("[hunter2]"), /3:10: .*must be text, not a list/],
    ["- { action: fill, target: { css: a }, value: a,hunter }", /1:48: .*a comma ends the value/],
    ["- { action: http, url: /, json: { name: Smith, hunter } }", /1:48: .*a comma ends the value/],
    ["- action: back\n\tnote: hunter2", /2:2: .*spaces, not tabs/],
    ["- action: back\n  action: hunter2", /2:3: .*given twice/],
    ["- action: hunter2!", /1:11: .*unknown action\. Choose from: goto/],
    ["- action: back\n---\n- hunter2", /2:1: .*second document/]
  ])("names the cause in %j, and quotes no value", (text, cause) => {
    expect(refusal(text)).toMatch(cause)
    expect(refusal(text)).not.toContain("hunter")
  })
})

const bomb = Array.from({ length: 12 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(9).fill(`*a${at}`)}]`).join("\n")

it.each([
  ["a newer version", '{ "version": 2, "novel": true }', "a.json", /^a.json:1:14: .*version 2.*Upgrade vera-agent\.$/],
  ["an empty file", " \n", "a.json", /empty/],
  ["comments alone", "# later", "a.yaml", /nothing but comments/],
  ["UTF-16", Buffer.from("\uFEFF[]", "utf16le"), "a.json", /Save it as UTF-8/],
  ["Latin-1", Buffer.from(fill("é"), "latin1"), "a.yaml", /Save it as UTF-8/],
  ["curly quotes", "[{ “action”: 1 }]", "a.json", /1:4: .*straight double quotes/],
  ["a Markdown fence", "```json\n[]\n```", "stdin", /Markdown fence/],
  ["a no-break space", "name:\u00A0a\nsteps: []", "a.yaml", /1:1: .*no-break space/],
  ["a large file", " ".repeat(6e6), "a.json", /larger than 5 MB/],
  ["deep JSON", "[".repeat(50_000) + "]".repeat(50_000), "a.json", /more than 64 levels/],
  ["deep YAML", "[".repeat(2000) + "]".repeat(2000), "a.yaml", /more than 64 levels/],
  ["an alias that holds itself", "&a [*a]", "a.yaml", /more than 64 levels/],
  ["aliases that multiply", `a0: &a0 x\n${bomb}`, "a.yaml", /more than 200000 values/]
])("refuses %s", (_, content, name, message) => {
  expect(refusal(content, name)).toMatch(message)
})

it("takes __proto__ for a name like any other", () => {
  expect(refusal('[{ "action": "back", "__proto__": { "note": 1 } }]', "a.json")).toMatch(/unknown field/)
})
