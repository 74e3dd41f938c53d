import * as Option from "effect/Option"
import { sample } from "openapi-sampler"
import { fields, list } from "../source/loose.ts"
import { FileNames } from "../write/FileNames.ts"
import { child, children, type Part, type References } from "./References.ts"

/** In a large API every schema reaches hundreds of others, and each test would carry them all. */
const maxSchemas = 40

const checks = ["type", "enum", "const", "minimum", "maximum", "multipleOf", "minLength", "maxLength"]
const sizes = ["minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"]
const hints = ["format", "example", "examples", "default"]
const unchecked = /^(not|if|contains|propertyNames|dependen\w+|prefixItems|patternProperties|unevaluated\w+)$/
const types = ["string", "number", "integer", "boolean", "array", "object", "null"]

const isPattern = (it: unknown) => Option.isSome(Option.liftThrowable(() => new RegExp(`${it}`, "u"))())

export interface Bundle {
  readonly schema: Record<string, unknown>
  /** What of the source it does not check. */
  readonly leftOut: ReadonlySet<string>
}

/**
 * A schema of any OpenAPI version as one JSON Schema that stands alone. It never rejects what the source accepts: what
 * cannot be carried over is left out, and `oneOf` becomes `anyOf`.
 */
export const bundleSchema = (start: Part, references: References, use: "request" | "response"): Bundle => {
  const named = new Map<unknown, readonly [string, Part]>()
  const names = new FileNames()
  const leftOut = new Set<string>()

  const convert = (part: Part): Record<string, unknown> => {
    const given = fields(part.value)
    if (typeof given.$ref === "string") {
      const target = references.follow(part)
      const isFull = !named.has(target.value) && named.size >= maxSchemas
      if (isFull) leftOut.add(`what lies beyond the nearest ${maxSchemas} schemas`)
      if (target.value === undefined || isFull) return {}
      const title = `${target.path.at(-1) ?? target.document.file}`.replace(/^.*\/|\.\w+$/g, "").replace(/\W/g, "_")
      if (!named.has(target.value)) named.set(target.value, [names.claim(title), target])
      const reference = { $ref: `#/$defs/${named.get(target.value)?.[0]}` }
      if ([...checks, ...sizes, "required", "properties", "pattern"].some((key) => key !== "type" && key in given))
        leftOut.add('what stands beside a "$ref"')
      return given.nullable === true ? { anyOf: [reference, { type: "null" }] } : reference
    }
    const copied = [...checks, ...sizes, ...(use === "request" ? hints : [])].filter((key) => given[key] !== undefined)
    const schema = Object.fromEntries(copied.map((key) => [key, given[key]]))
    if (given.type === "file") Object.assign(schema, { type: "string", format: "binary" })
    if (![schema.type ?? []].flat().every((type) => types.includes(`${type}`))) delete schema.type
    if (!Array.isArray(schema.examples)) delete schema.examples
    for (const [exclusive, bound] of [
      ["exclusiveMinimum", "minimum"],
      ["exclusiveMaximum", "maximum"]
    ] as const)
      if (given[exclusive] !== undefined && given[exclusive] !== false)
        schema[exclusive] = given[exclusive] === true ? given[bound] : given[exclusive]
    if (given.pattern !== undefined && isPattern(given.pattern)) schema.pattern = given.pattern
    else if (given.pattern !== undefined) leftOut.add('a "pattern" that JavaScript cannot read')
    for (const key of Object.keys(given)) if (unchecked.test(key)) leftOut.add(`"${key}"`)
    if (given.oneOf && given.anyOf) leftOut.add('"anyOf" beside "oneOf"')

    const absent = use === "request" ? "readOnly" : "writeOnly"
    const properties = children(child(part, "properties"))
    const unsent = new Set(properties.filter(([, it]) => fields(it.value)[absent]).map(([name]) => name))
    const kept = properties.filter(([name]) => use === "response" || !unsent.has(name))
    if (given.properties) schema.properties = Object.fromEntries(kept.map(([name, it]) => [name, convert(it)]))
    if (Array.isArray(given.required)) schema.required = [...new Set(given.required)].filter((it) => !unsent.has(it))
    if (given.additionalProperties !== undefined && !given.patternProperties)
      schema.additionalProperties = given.additionalProperties && convert(child(part, "additionalProperties"))
    if (given.items && !given.prefixItems) schema.items = convert(child(part, "items"))
    const all = (key: string) => children(child(part, key)).map(([, it]) => convert(it))
    if (list(given.allOf).length > 0) schema.allOf = all("allOf")
    if (list(given.oneOf ?? given.anyOf).length > 0) schema.anyOf = all(given.oneOf ? "oneOf" : "anyOf")
    const isNullable = use === "response" && (given.nullable === true || given["x-nullable"] === true)
    return isNullable ? { anyOf: [schema, { type: "null" }] } : schema
  }

  const schema = convert(references.follow(start))
  const $defs: Record<string, unknown> = {}
  for (const [name, part] of named.values()) $defs[name] = convert(part)
  return { schema: named.size > 0 ? { ...schema, $defs } : schema, leftOut }
}

/** The sampler warns of some schemas on the console even when it is told to be quiet. */
export const quietSample: typeof sample = (schema, options, root) => {
  const { warn } = console
  console.warn = () => {}
  try {
    return sample(schema, options, root)
  } finally {
    console.warn = warn
  }
}

/** A value that fits a request's schema: its examples and defaults where it has any. */
export const sampleOf = ({ schema }: Bundle): unknown => {
  const isLarge = Object.keys(fields(schema.$defs)).length > 6
  return quietSample(schema, { skipNonRequired: isLarge, maxSampleDepth: 8 }, schema)
}
