// The JSON Schemas that vera-agent publishes. Run it after a build, with --write, to bring the files up to date.
import { mkdirSync, writeFileSync } from "node:fs"
import { GroupFile, TestFile } from "@vera/catalog/steps"
import { Config } from "@vera/impact"
import * as JSONSchema from "effect/JSONSchema"

export const folder = new URL("../packages/cli/schemas/", import.meta.url)

export const schemas = {
  "test.json": { title: "Vera step test", ...JSONSchema.make(TestFile) },
  "group.json": { title: "Vera step group", ...JSONSchema.make(GroupFile) },
  "config.json": { title: "Vera settings", ...JSONSchema.make(Config) }
}

if (process.argv.includes("--write")) {
  mkdirSync(folder, { recursive: true })
  for (const [name, schema] of Object.entries(schemas))
    writeFileSync(new URL(name, folder), `${JSON.stringify(schema, null, 2)}\n`)
}
