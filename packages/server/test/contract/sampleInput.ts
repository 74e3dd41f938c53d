import { openApi } from "../../src/http/openApi.ts"

const document = JSON.parse(openApi())
const operations = new Map(
  Object.values(document.paths).flatMap((path) => Object.values(path).map((it) => [it.operationId, it]))
)
const resolve = (schema) =>
  schema.$ref ? { ...document.components.schemas[schema.$ref.split("/").at(-1)], ...schema } : schema

/** The field by which other routes name what this one gives: `suiteRunId` for a `SuiteRun`. */
export const idFieldOf = (route) => {
  const name = operations.get(route.name).responses[200]?.content["application/json"]?.schema.$ref?.split("/").at(-1)
  return name && `${name.replace(/^New/, "").replace(/^./, (first) => first.toLowerCase())}Id`
}

/**
 * The least input that a route's schema allows, with every id that it can take drawn from `ids` by the field's name. An
 * id that is not there is `undefined`. With `isFull`, the optional fields are given too.
 */
export const sampleInput = (route, ids, isFull = false) => {
  const sample = (given, key, depth) => {
    if (/Id$/.test(key)) return ids[key]
    const schema = resolve(given)
    const choice = schema.examples ?? schema.enum
    if (choice) return choice[0]
    if (schema.anyOf) return sample(schema.anyOf[0], key, depth)
    if (schema.type === "object") {
      // A duration that is left out may be a long poll's.
      const isWanted = (name) =>
        schema.required?.includes(name) || /Ids?$/.test(name) || (depth === 0 && (isFull || /Ms$/.test(name)))
      const fields = Object.entries(schema.properties ?? {}).filter(([name]) => isWanted(name))
      return Object.fromEntries(fields.map(([name, field]) => [name, sample(field, name, depth + 1)]))
    }
    if (schema.type === "array")
      return schema.minItems || /Ids$/.test(key) || (isFull && depth === 1)
        ? [sample(schema.items, key.replace(/s$/, ""), depth + 1)]
        : []
    if (schema.type === "string") return "sample".padEnd(schema.minLength ?? 0, "x")
    return schema.type === "boolean" ? true : (schema.minimum ?? 0)
  }
  const { parameters, requestBody } = operations.get(route.name)
  const body = requestBody?.content["application/json"]?.schema
  const whole = {
    type: "object",
    properties: { ...body?.properties, ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])) },
    required: [...(body?.required ?? []), ...parameters.flatMap(({ name, required }) => (required ? name : []))]
  }
  return { ...sample(whole, "", 0), ...("content" in route.fields && { content: "bytes" }), ...route.example }
}

/** The path to each value in an input that is not an object or a list. */
export const leavesOf = (value, path = []) =>
  typeof value === "object" && value !== null && !(value instanceof Uint8Array)
    ? Object.entries(value).flatMap(([key, it]) => leavesOf(it, [...path, key]))
    : [{ path, value }]

export const idsIn = (input) => leavesOf(input).filter(({ path }) => /Id(s,\d+)?$/.test(`${path}`))

export const withLeaf = (input, [key, ...rest], value) =>
  Object.assign(Array.isArray(input) ? [...input] : { ...input }, {
    [key]: rest.length > 0 ? withLeaf(input[key], rest, value) : value
  })
