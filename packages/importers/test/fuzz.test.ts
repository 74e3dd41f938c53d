import { FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { fuzzing, mangledJson, mangledText } from "../../core/test/mangled.ts"
import { collection, entry, har, project, side } from "./project.ts"

const url = "http://localhost:3000/orders?page=1"

const traffic = har(
  entry("POST", url, { body: { item: "mug" }, reply: { token: "issued-token-22" }, sets: { "set-cookie": "a=b" } }),
  entry("POST", url, { body: "a=b", headers: { authorization: "Bearer issued-token-22" } })
)

const script = 'pm.test("ok", () => { pm.expect(pm.response.json().id).to.eql(1); pm.environment.set("id", 1) })'
const request = {
  ...{ method: "POST", url: { raw: "{{host}}/a/:id", variable: [{ key: "id", value: "1" }] } },
  ...{ header: [{ key: "a", value: "b" }], body: { mode: "urlencoded", urlencoded: [{ key: "a", value: "b" }] } }
}
const requests = collection(
  [{ name: "A", item: [{ name: "B", request, event: [{ listen: "test", script: { exec: [script] } }] }] }],
  {
    auth: { type: "bearer", bearer: [{ key: "token", value: "{{token}}" }] },
    variable: [{ key: "host", value: "http://localhost:3000" }]
  }
)

const content = { "application/json": { schema: { $ref: "#/components/schemas/A" } } }
const parameters = [{ name: "id", in: "path", required: true, schema: { type: "integer", minimum: 1 } }]
const description = {
  ...{ openapi: "3.0.3", servers: [{ url: "http://localhost:3000" }], security: [{ key: [] }] },
  paths: { "/a/{id}": { parameters, put: { requestBody: { content }, responses: { 200: { content } } } } },
  components: {
    securitySchemes: { key: { type: "apiKey", in: "header", name: "x-key" } },
    schemas: { A: { type: "object", required: ["b"], properties: { b: { type: "array", items: { enum: ["c"] } } } } }
  }
}

const clicks = side({
  Pays: [
    ["open", "/cart"],
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the IDE writes keys so
    ["sendKeys", "css=#a", "b${KEY_ENTER}"],
    ["select", "id=c", "label=D"],
    ["assertText", "xpath=//h1", "glob:Th*"]
  ]
})

const cypress = `describe("cart", () => { beforeEach(() => cy.visit("/cart"))
  it("pays", () => { for (const n of [1, 2]) cy.get("li:eq(1) a:contains('Pay')").type("a{enter}" + n).should("have.text", "b") }) })`

it.each([
  ["har", "a.har", mangledText(JSON.stringify(traffic))],
  ["har", "b.har", mangledJson(traffic)],
  ["postman", "a.json", mangledJson(requests)],
  ["openapi", "a.json", mangledJson(description)],
  ["side", "a.side", mangledJson(clicks)],
  ["cypress", "a.cy.js", mangledText(cypress)]
])("imports a damaged %s file (%s), or says in its own words why not", async (format, name, texts) => {
  const folder = project({})
  const ends = fc.asyncProperty(texts, async (text) => {
    folder.write(name, text)
    const told = await folder.import(format, name, { dryRun: true }).then(
      ({ losses }) => losses.map(({ reason }) => reason).join("\n"),
      (error) => (error.code === "import_invalid" ? error.message : Promise.reject(error))
    )
    expect(told).not.toMatch(
      /(^|: )It cannot be read \((?!ENOENT)|Cannot (read|convert) |is not (a function|iterable)|URI malformed/
    )
  })
  await fc.assert(ends, fuzzing(25))
})
