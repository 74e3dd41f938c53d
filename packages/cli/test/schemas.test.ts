import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import Ajv from "ajv"
import { expect, it } from "vitest"
import { parse } from "yaml"
import { folder, schemas } from "../../../scripts/schemas.mjs"
import { workspace } from "../../runner/test/project.ts"

const published = (name) => JSON.parse(readFileSync(new URL(name, folder), "utf8"))
const validator = (name) => new Ajv({ strict: false }).compile(published(name))
const shop = join(workspace, "examples/shop/.vera")

it.each(Object.keys(schemas))('%s is current; if not, run "node scripts/schemas.mjs --write"', (name) => {
  expect(published(name)).toEqual(schemas[name])
})

it.each([
  ["test.json", readdirSync(join(shop, "tests")).map((file) => `tests/${file}`), [{ action: "clik" }]],
  ["group.json", ["groups/open-cart-with.yaml"], { steps: [{ action: "click", target: { lable: "a" } }] }],
  ["config.json", ["config.json"], { environments: { local: { baseURL: "http://localhost" } } }]
])("a standard validator accepts the shop's files by %s, and refuses a mistake", (name, files, wrong) => {
  const validate = validator(name)
  expect(files.filter((file) => !validate(parse(readFileSync(join(shop, file), "utf8"))))).toEqual([])
  expect(validate(wrong)).toBe(false)
})
