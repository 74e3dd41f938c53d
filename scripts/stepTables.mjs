// The tables of docs/steps.md, from the schema. Run it after a build, with --write, to bring the page up to date.
import { readFileSync, writeFileSync } from "node:fs"
import { StepTest } from "@vera/core/steps"
import * as JSONSchema from "effect/JSONSchema"

export const page = new URL("../docs/steps.md", import.meta.url)

const { $defs } = JSONSchema.make(StepTest)
const code = (text) => `\`${text}\``
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ").replaceAll("\n", " ")} |`).join("\n")

const typeOf = (schema) => {
  const { $ref, allOf, anyOf, items, type, properties = {}, additionalProperties } = schema
  const name = $ref?.split("/").at(-1)
  if (name && /^(string|integer|number)$/.test($defs[name].type)) return typeOf($defs[name])
  if (name) return name.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase()
  if (allOf) return typeOf(allOf[0])
  if (schema.enum) return schema.enum.map(code).join(", ")
  if (anyOf) return anyOf.map(typeOf).join(" or ")
  if (type === "array") return `list of ${typeOf(items ?? {})}`
  if (type !== "object") return type === "string" ? "text" : (type ?? "JSON")
  const names = Object.keys(properties)
  if (names.length > 0) return code(`{ ${names.join(", ")} }`)
  return `map of ${typeOf(additionalProperties ?? {})}`
}

/** Effect describes a refined type by its own rule, which the type's column says well enough. */
const meaningOf = ({ description = "" }) => (/^an? /.test(description) ? "" : description)

const fieldRows = ({ properties, required = [] }, omitted = []) =>
  Object.entries(properties)
    .filter(([name]) => !omitted.includes(name))
    .map(([name, field]) => [
      required.includes(name) ? `**${code(name)}**` : code(name),
      typeOf(field),
      meaningOf(field)
    ])
const fields = (schema, omitted) => table(["Field", "Type", "Meaning"], fieldRows(schema, omitted))

const steps = $defs.Step.anyOf
const shared = Object.keys(steps[0].properties).filter((name) => steps.every(({ properties }) => name in properties))
const ownFields = Object.keys(steps[0].properties).filter((name) => !shared.includes(name))

const stepRows = steps.flatMap((step) => {
  const [action] = step.properties.action.enum
  const rows =
    action === "expect" ? [["…", "expectation", "Its fields stand in the step itself"]] : fieldRows(step, shared)
  return [[code(action), "", "", step.description], ...rows.map((row) => ["", ...row])]
})

const tables = {
  test: fields($defs.StepTest, ["$schema"]),
  common: fields(steps[0], ["action", ...ownFields]),
  steps: table(["Action", "Field", "Type", "Meaning"], stepRows),
  target: fields($defs.Target),
  expectation: fields($defs.Expectation),
  matcher: fields($defs.Matcher.anyOf.find(({ type }) => type === "object")),
  response: fields($defs.ResponseCheck)
}

/** The page with each of its marked tables made anew. */
export const withTables = (text) =>
  text.replace(
    /<!-- table: (\w+) -->.*?<!-- end -->/gs,
    (_, name) => `<!-- table: ${name} -->\n\n${tables[name]}\n\n<!-- end -->`
  )

if (process.argv.includes("--write")) writeFileSync(page, withTables(readFileSync(page, "utf8")))
