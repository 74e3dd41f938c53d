// Sixty tests of it-tools: four for each of fifteen tools.
import { click, expect, fill, goto } from "./describe.mjs"

const id = (testId) => ({ testId })
const holds = (target, value) => expect(target, { value })
const shows = (target, contains) => expect(target, { text: { contains } })
const converts = (input, output) => [fill(id("input"), input), shows(id("area-content"), output)]
const inputIn = (testId) => ({ css: "input", within: id(testId) })
const bits = (text) => [...text].map((it) => it.charCodeAt(0).toString(2).padStart(8, "0")).join(" ")
const words = ["coffee", "grinder", "kettle", "espresso"]
const hexes = { olive: "#808000", teal: "#008080", navy: "#000080", maroon: "#800000" }

/** By path, the steps of each tool's test with one of the words and its position. */
const tools = {
  "text-to-binary": (word) => [fill(id("text-to-binary-input"), word), holds(id("text-to-binary-output"), bits(word))],
  "text-to-unicode": (word) => [
    fill(id("text-to-unicode-input"), word),
    holds(id("text-to-unicode-output"), [...word].map((it) => `&#${it.charCodeAt(0)};`).join(""))
  ],
  "numeronym-generator": (word) => [
    fill(id("word-input"), word),
    holds(id("numeronym"), `${word[0]}${word.length - 2}${word.at(-1)}`)
  ],
  "json-to-yaml-converter": (word) => converts(`{"drink":"${word}"}`, `drink: ${word}`),
  "yaml-to-json-converter": (word) => converts(`drink: ${word}`, `"drink": "${word}"`),
  "toml-to-json": (word) => converts(`drink = "${word}"`, `"drink": "${word}"`),
  "json-to-toml": (word) => converts(`{"drink":"${word}"}`, `drink = "${word}"`),
  "xml-formatter": (word) => converts(`<cup><drink>${word}</drink></cup>`, `<drink>${word}</drink>`),
  "list-converter": (word) => converts(`${word}\nmilk\nsugar`, `${word}, milk, sugar`),
  "json-diff": (word) => [
    fill(id("leftJson"), '{"drink":"tea"}'),
    fill(id("rightJson"), `{"drink":"${word}"}`),
    shows(id("diff-result"), word)
  ],
  "color-converter": (_, at) => [
    fill(id("input-name"), Object.keys(hexes)[at]),
    holds(id("input-hex"), Object.values(hexes)[at])
  ],
  "percentage-calculator": (_, at) => [
    fill(inputIn("percentageX"), `${10 * (at + 1)}`),
    fill(inputIn("percentageY"), "200"),
    holds(inputIn("percentageResult"), `${20 * (at + 1)}`)
  ],
  "ipv4-range-expander": (_, at) => [
    fill({ placeholder: "Start IPv4 address..." }, `10.${at}.0.1`),
    fill({ placeholder: "End IPv4 address..." }, `10.${at}.0.17`),
    shows(id("cidr.new"), `10.${at}.0.0/27`)
  ],
  "date-converter": (_, at) => [
    fill(id("date-time-converter-input"), `202${at}-04-12T23:10:24+02:00`),
    shows(id("date-time-converter-format-select"), "ISO 8601")
  ],
  "token-generator": (_, at) => [
    click({ role: "switch", nth: at }),
    click({ role: "button", name: "Refresh" }),
    expect({ placeholder: "The token..." }, { value: { regex: "^.{64}$" } })
  ]
}

export default {
  start: (port) => ({ command: `node node_modules/vite/bin/vite.js preview --host 127.0.0.1 --port ${port}` }),
  testIdAttribute: "data-test-id",
  tests: Object.entries(tools).flatMap(([path, steps]) =>
    words.map((word, at) => ({ name: `${path} ${at + 1}`, steps: [goto(`/${path}`), ...steps(word, at)] }))
  )
}
