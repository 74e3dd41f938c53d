import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { decodeSteps } from "@vera/catalog/steps"
import { Ajv2020 } from "ajv/dist/2020.js"
import * as fc from "effect/FastCheck"
import { countTokens } from "gpt-tokenizer"
import { expect, it } from "vitest"
import { parse } from "yaml"
import { page, withTools } from "../../../scripts/toolTables.mjs"
import { workspace } from "../../runner/test/project.ts"
import { instructions } from "../src/protocol/bindTools.ts"
import { listTool } from "../src/protocol/listTool.ts"
import { failureDetails } from "../src/reply/failureDetails.ts"
import { allTools } from "../src/tools/allTools.ts"
import { exampleSteps } from "../src/tools/stepReference.ts"

const tools = allTools.map(listTool)
const names = tools.map(({ name }) => name)

it("lists its tools in at most 7,000 tokens, in a form that clients take", () => {
  expect(new Set(names).size).toBeGreaterThanOrEqual(33)
  expect(countTokens(JSON.stringify({ tools }))).toBeLessThanOrEqual(7000)
  expect(instructions.length).toBeLessThan(2048)
  for (const { name, inputSchema } of tools) {
    expect(name).toMatch(/^\w{1,41}$/)
    expect(() => new Ajv2020({ allowUnionTypes: true }).compile(inputSchema), name).not.toThrow()
    for (const field of Object.values(inputSchema.properties)) expect(field, name).toHaveProperty("type")
  }
  expect(decodeSteps(exampleSteps)._tag).toBe("Right")
})

it("marks as read-only the tools that only read, and has a person asked before a repair", () => {
  const named = (is) => tools.filter(is).map(({ name }) => name)
  expect(named((it) => it.annotations.readOnlyHint)).toEqual(names.filter((it) => /^(list|get|check|wait)_/.test(it)))
  expect(named((it) => it.inputSchema.properties.confirm)).toEqual(
    names.filter((it) => /^(create|save|update|report|approve|apply|reject|review|quarantine)_/.test(it))
  )
  expect(named((it) => it._meta?.["anthropic/requiresUserInteraction"])).toEqual(["apply_repair"])
})

it("tells any failure in at most 600 tokens", () => {
  const words = fc.lorem({ maxCount: 400 })
  const noise = ["binary", "grapheme-ascii", "grapheme"].map((unit) =>
    fc.string({ unit, maxLength: 3000, size: "max" })
  )
  const id = crypto.randomUUID()
  fc.assert(
    fc.property(fc.oneof(words, fc.base64String({ maxLength: 3000, size: "max" }), ...noise), (text) => {
      const many = ["a", "b", "c", "d", "e"].map((it) => it + text)
      const failure = {
        ...{ kind: "assertion", step: 0, message: text, expected: text, seen: text, url: text },
        nearMisses: many.map((it) => ({ target: { text: it.slice(0, 30) }, text })),
        pageErrors: many,
        consoleErrors: many,
        failedRequests: many.map((url) => ({ method: "GET", url, outcome: "500" }))
      }
      const attempts = [{ steps: [{ title: text }], artifacts: [], failure }]
      const triage = { label: "unknown", cause: text, evidence: many }
      const failed = {
        name: text,
        status: "failed",
        url: `https://vera.example.com/w/${id}/runs/${id}`,
        failedAt: text,
        triage,
        attempts
      }
      expect(countTokens(JSON.stringify(failureDetails({ runId: id }, failed)))).toBeLessThanOrEqual(600)
    }),
    { seed: 7, numRuns: 150 }
  )
})

it("has a plugin whose skill and six commands name only tools that exist", () => {
  const plugin = join(workspace, "integrations/claude-plugin")
  const commands = readdirSync(join(plugin, "commands"))
  expect(commands).toEqual(["check", "cover", "fix", "repro", "status", "verify"].map((it) => `${it}.md`))
  for (const file of ["skills/vera-testing/SKILL.md", ...commands.map((it) => `commands/${it}`)]) {
    const text = readFileSync(join(plugin, file), "utf8")
    expect(parse(/^---\r?\n(.*?)\n---/s.exec(text)[1]), file).toHaveProperty("description")
    const named = text.match(/(?<=`)[a-z]+(_[a-z]+)+(?=`)/g).filter((it) => !/^(ai_key_required|nothing_ran)$/.test(it))
    expect(names, file).toEqual(expect.arrayContaining(named))
  }
})

it("has a reference that is up to date", () => {
  const text = readFileSync(page, "utf8")
  const plain = (it) => it.replace(/[\s\\-]+/g, "")
  expect(plain(withTools(text)), "Run node scripts/toolTables.mjs --write").toBe(plain(text))
})
