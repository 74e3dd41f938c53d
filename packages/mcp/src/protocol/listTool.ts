import * as JSONSchema from "effect/JSONSchema"
import * as Predicate from "effect/Predicate"
import * as Record from "effect/Record"
import * as SchemaAST from "effect/SchemaAST"
import type { Tool } from "../Tool.ts"

/** What a model needs of a JSON Schema. Bounds and patterns are told by the error of a call that breaks them. */
const brief = (schema: unknown): Record<string, unknown> => {
  if (!Predicate.isRecord(schema)) return {}
  const { type, properties, items, required, anyOf, description } = schema
  const [first, second] = Array.isArray(anyOf) ? anyOf.map(brief) : []
  return {
    type,
    ...(first && second?.type === "null" && { type: [first.type, "null"] }),
    enum: schema.enum,
    // Effect describes each refinement itself, in lower case.
    description: Predicate.isString(description) && /^[^a-z]/.test(description) ? description : undefined,
    items: type === "array" ? brief(items) : undefined,
    properties:
      Predicate.isRecord(properties) && Object.keys(properties).length > 0 ? Record.map(properties, brief) : undefined,
    required: Array.isArray(required) && required.length > 0 ? required : undefined
  }
}

/** Steps can do to the app whatever its user can, so a run may destroy and reaches outside. */
const annotationsOf = ({ kind, alsoRuns = false }: Tool) =>
  kind === "read"
    ? { readOnlyHint: true, openWorldHint: false }
    : {
        readOnlyHint: false,
        destructiveHint: kind !== "add" || alsoRuns,
        ...((kind === "edit" || kind === "stop") && { idempotentHint: true }),
        openWorldHint: kind === "run" || alsoRuns
      }

/** A tool as `tools/list` gives it. */
export const listTool = (tool: Tool) => {
  const schema = JSONSchema.fromAST(SchemaAST.encodedBoundAST(tool.input.ast), {
    definitions: {},
    topLevelReferenceStrategy: "skip"
  })
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { properties: {}, ...JSON.parse(JSON.stringify(brief(schema))), type: "object" as const },
    annotations: annotationsOf(tool),
    ...(tool.needsPerson && { _meta: { "anthropic/requiresUserInteraction": true } })
  }
}
