import { checkTest } from "@vera/core/steps"
import { Either, FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { fuzzing, mangledJson, mangledText } from "../../../core/test/mangled.ts"
import { parseSteps } from "../../src/steps/index.ts"

const yaml = `name: Pays # a comment
variables: { coupon: 007, items: [a, b] }
groups:
  open: { params: { path: null }, steps: [{ action: goto, url: {{path}} }] }
steps:
  - { action: use, group: open, with: { path: /cart } }
  - &fill
    action: fill
    target: { css: "#coupon", nth: 0 }
    value: {{items[0]}} {{unique}}
  - <<: *fill
    value: |
      two lines
  - action: expect
    target: { role: button, name: Pay }
    text: { contains: "Pay" }
`
const test = Either.getOrThrow(parseSteps(yaml, "a.yaml"))

it.each([
  ["YAML", "a.yaml", mangledText(yaml)],
  ["JSON", "a.json", mangledText(JSON.stringify(test, null, 1))],
  ["values", "a.json", mangledJson(test)]
])("reads a step file with damaged %s, or names the file and what is wrong", (_, name, texts) => {
  const isRead = fc.property(texts, (text) => {
    const read = parseSteps(text, name)
    if (Either.isRight(read)) checkTest(read.right, { baseUrl: "http://localhost" })
    else expect(read.left.message).toMatch(/^a\.(yaml|json)(:\d+:\d+)?: \S/)
  })
  fc.assert(isRead, fuzzing(300))
})
