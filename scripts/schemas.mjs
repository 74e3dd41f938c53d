// The JSON Schemas that vera-agent publishes. Run it after a build, with --write, to bring the files up to date.
import { mkdirSync, writeFileSync } from "node:fs"
import { GroupFile, TestFile } from "@vera/catalog/steps"
import { Config } from "@vera/impact"
import * as JSONSchema from "effect/JSONSchema"

export const folder = new URL("../packages/cli/schemas/", import.meta.url)

// Effect gives every "any value" the same $id, which validators refuse.
const make = (title, schema) =>
  JSON.parse(JSON.stringify({ title, ...JSONSchema.make(schema) }), (key, value) => (key === "$id" ? undefined : value))

export const schemas = {
  "test.json": make("Vera step test", TestFile),
  "group.json": make("Vera step group", GroupFile),
  "config.json": make("Vera settings", Config)
}

if (process.argv.includes("--write")) {
  mkdirSync(folder, { recursive: true })
  for (const [name, schema] of Object.entries(schemas))
    writeFileSync(new URL(name, folder), `${JSON.stringify(schema, null, 2)}\n`)
}
