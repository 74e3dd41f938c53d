import { expect, it, vi } from "vitest"
import { project } from "./project.ts"

const answers = (schema) => ({ 200: { content: { "application/json": { schema } } } })

it("makes a request from styles, examples and security, and checks the response", async () => {
  const it = project({
    "api.yaml": `
openapi: 3.0.3
servers: [{ url: "https://{region}.example.com/v1", variables: { region: { default: eu } } }]
security: [{ key: [] }]
components:
  securitySchemes: { key: { type: apiKey, in: header, name: X-Key } }
paths:
  /pets/{id}/{tags}:
    parameters: [{ name: id, in: path, schema: { type: integer } }]
    put:
      parameters:
        - { name: tags, in: path, style: matrix, explode: true, example: [a, b] }
        - { name: filter, in: query, style: deepObject, example: { size: 2 } }
        - { name: unused, in: query, schema: { type: string } }
      requestBody: { content: { application/json: { schema: { $ref: "parts/pet.yaml" } } } }
      responses:
        201: { content: { application/json: { schema: { $ref: "parts/pet.yaml" } } } }
`,
    "parts/pet.yaml": `
type: object
required: [id]
properties:
  id: { type: integer, readOnly: true }
  name: { type: string, example: "{{Rex}}", nullable: true }
  parent: { $ref: pet.yaml }
`
  })
  const report = await it.import("openapi")
  expect(report.step()).toMatchObject({
    url: "/v1/pets/{{id}}/;tags=a;tags=b",
    headers: { "X-Key": "{{secret.KEY}}" },
    json: { name: "\\{{Rex}}" },
    expect: {
      status: 201,
      json: { $: { schema: { required: ["id"], properties: { parent: { $ref: "#/$defs/pet" } } } } }
    }
  })
  expect(report.step().query).toEqual({ "filter[size]": "2" })
  expect(report.step().json).not.toHaveProperty("id")
  expect(report).toMatchObject({ losses: [], environments: [{ baseUrl: "https://eu.example.com", isDefault: false }] })
})

it("reads the forms and lists of version 2.0", async () => {
  const parameters = [
    { name: "ids", in: "query", required: true, type: "array", collectionFormat: "pipes", default: [1, 2] },
    { name: "photo", in: "formData", type: "file" }
  ]
  const api = {
    swagger: "2.0",
    basePath: "/v2",
    paths: { "/up": { post: { parameters, responses: { default: {} } } } }
  }
  expect((await project({ "api.json": api }).import("openapi")).step()).toMatchObject({
    url: "/v2/up",
    query: { ids: "1|2" },
    multipart: { photo: { file: { name: "sample.txt" } } },
    expect: { status: { gte: 200, lt: 300 } }
  })
})

it("follows no reference to another machine or out of the project", async () => {
  const outside = project({ "private.json": { enum: ["private-value"] } })
  const paths = {
    "/remote": { get: { responses: answers({ $ref: "http://127.0.0.1:1/pet.json" }) } },
    "/outside": { get: { responses: answers({ $ref: `${outside.cwd}/private.json` }) } }
  }
  const it = project({ "api.json": { openapi: "3.1.0", paths } })
  const { tests, losses } = await it.import("openapi")
  expect(tests.map((test) => test.complete)).toEqual([false, false])
  expect(losses.map((loss) => loss.reason)).toEqual([
    expect.stringMatching(/remote/),
    expect.stringMatching(/outside the project/)
  ])
  expect(it.written()).not.toContain("private-value")
})

it("checks a default response, names what it does not check, and prints nothing", async () => {
  const warn = vi.spyOn(console, "warn")
  const content = (schema) => ({ content: { "application/json": { schema } } })
  const post = {
    requestBody: content({ type: "string", format: "date-time", maxLength: 5 }),
    responses: { default: content({ type: "string", pattern: "^\\_" }) }
  }
  const report = await project({ "a.json": { openapi: "3.1.0", paths: { "/a": { post } } } }).import(
    "openapi",
    "a.json"
  )
  expect(report.step().expect.json).toEqual({ $: { schema: { type: "string" } } })
  expect(report.losses).toMatchObject([{ reason: expect.stringContaining('"pattern"') }])
  expect(warn).not.toHaveBeenCalled()
})
