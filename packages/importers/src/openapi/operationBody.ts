import { escapeTemplate } from "@vera/core/steps"
import { type Body, exactJson, isJsonType, type Multipart } from "../request/requestBody.ts"
import { escapeJson } from "../rules/literal.ts"
import { byName, fields, list, text } from "../source/loose.ts"
import { bundleSchema, quietSample } from "./bundleSchema.ts"
import { exampleOf, type Operation, parametersOf } from "./Operation.ts"
import { asPairs } from "./parameterStyles.ts"
import { child, children, type Part } from "./References.ts"

const preference = [/[/+]json\b|\*\/\*/, /urlencoded/, /multipart\/form-data/, /./]
const preferred = (types: ReadonlyArray<string>) => preference.flatMap((it) => types.filter((type) => it.test(type)))[0]

const isFile = (schema: unknown): boolean => {
  const { type, format, items } = fields(schema)
  return type === "file" || format === "binary" || (items !== undefined && isFile(items))
}

interface Field {
  readonly name: string
  readonly value: unknown
  readonly schema: unknown
  readonly style: unknown
}

const formBody = (type: string, all: ReadonlyArray<Field>, isVersion2: boolean): Body => {
  if (!/multipart/.test(type)) {
    const pairs = all.flatMap(({ name, value, style }) => asPairs(name, value, fields(style), isVersion2))
    return { form: escapeJson(byName(pairs)) }
  }
  const toPart = ({ value, schema }: Field): Multipart[string] =>
    isFile(schema) ? { file: { name: "sample.txt", text: "sample" } } : escapeTemplate(text([value].flat()[0]))
  return { multipart: Object.fromEntries(all.map((field) => [field.name, toPart(field)])) }
}

const wholeBody = (type: string, holder: Part, { references }: Operation): Body => {
  const value = exampleOf(holder, references) ?? null
  if (isJsonType(type)) return { json: escapeJson(typeof value === "string" ? (exactJson(value) ?? value) : value) }
  if (typeof value === "string" || !/xml/.test(type)) return { body: escapeTemplate(text(value)) }
  const { schema } = bundleSchema(child(holder, "schema"), references, "request")
  const target = references.at(holder, "schema")
  const xml = { name: text(fields(fields(target.value).xml).name ?? target.path.at(-1)) }
  const named: typeof schema = { ...schema, xml }
  return { body: escapeTemplate(text(quietSample(named, { format: "xml" }, schema))) }
}

/** A body for an operation, in the simplest of the content types that it takes. */
export const operationBody = (operation: Operation): { readonly type: string; readonly body: Body } => {
  const { references, part, isVersion2 } = operation
  const concrete = (type = "*/*") => (type.includes("*") ? "application/json" : type)
  if (isVersion2) {
    const consumes = list(fields(part.value).consumes ?? fields(operation.description.value).consumes).map(text)
    const placed = (place: string) => parametersOf(operation).filter((it) => fields(it.value).in === place)
    const [whole] = placed("body")
    if (whole)
      return { type: concrete(preferred(consumes)), body: wholeBody(concrete(preferred(consumes)), whole, operation) }
    const all = placed("formData").map((it) => ({
      name: text(fields(it.value).name),
      value: exampleOf(it, references),
      schema: it.value,
      style: it.value
    }))
    const type = all.some((it) => isFile(it.schema)) ? "multipart" : (consumes.find((it) => /form/.test(it)) ?? "")
    return { type: "", body: all.length > 0 ? formBody(type, all, true) : {} }
  }

  const content = child(references.at(part, "requestBody"), "content")
  const type = preferred(children(content).map(([name]) => name))
  if (!type) return { type: "", body: {} }
  const media = child(content, type)
  if (!/urlencoded|multipart\/form-data/.test(type))
    return { type: concrete(type), body: wholeBody(concrete(type), media, operation) }
  const properties = child(references.at(media, "schema"), "properties")
  const all = Object.entries(fields(exampleOf(media, references))).map(([name, value]) => ({
    name,
    value,
    schema: references.at(properties, name).value,
    style: fields(fields(media.value).encoding)[name]
  }))
  return { type, body: formBody(type, all, false) }
}
