import * as Schema from "effect/Schema"

/** An optional field with the description that editors and the step reference show. */
export const field = <S extends Schema.Schema.All>(schema: S, description: string) =>
  Schema.optional(schema).annotations({ description })

export const Json = Schema.Unknown.annotations({ title: "JSON", description: "Any JSON value", jsonSchema: {} })

/** Every condition that is given must hold. */
export interface Conditions {
  readonly equals?: unknown
  readonly contains?: unknown
  readonly regex?: string | undefined
  readonly flags?: string | undefined
  readonly ignoreCase?: boolean | undefined
  readonly strict?: boolean | undefined
  readonly oneOf?: ReadonlyArray<unknown> | undefined
  readonly gt?: number | undefined
  readonly gte?: number | undefined
  readonly lt?: number | undefined
  readonly lte?: number | undefined
  readonly type?: "string" | "number" | "boolean" | "array" | "object" | "null" | undefined
  readonly exists?: boolean | undefined
  readonly truthy?: boolean | undefined
  readonly length?: Matcher | undefined
  readonly schema?: unknown
  readonly not?: Matcher | undefined
  readonly all?: ReadonlyArray<Matcher> | undefined
  readonly each?: Readonly<Record<string, Matcher>> | undefined
}

/** What a value must be. A plain value must equal it, and a list matches item by item. */
export type Matcher = string | number | boolean | null | Conditions | ReadonlyArray<Matcher>

const Nested = Schema.suspend((): Schema.Schema<Matcher> => Matcher)

export const Matcher: Schema.Schema<Matcher> = Schema.Union(
  Schema.String,
  Schema.JsonNumber,
  Schema.Boolean,
  Schema.Null,
  Schema.Array(Nested),
  Schema.Struct({
    equals: field(Json, "Deeply equal to this"),
    contains: field(Json, "Text that holds this text, a list that holds this item, or an object with these fields"),
    regex: field(Schema.String, "Text in which this regular expression finds a match"),
    flags: field(Schema.String, "The flags of `regex`"),
    ignoreCase: field(Schema.Boolean, "Compares text without regard to case"),
    strict: field(Schema.Boolean, 'Tells 3 from "3" in a variable, as it does in JSON'),
    oneOf: field(Schema.Array(Json), "Equal to one of these"),
    gt: field(Schema.JsonNumber, "Greater than this"),
    gte: field(Schema.JsonNumber, "At least this"),
    lt: field(Schema.JsonNumber, "Less than this"),
    lte: field(Schema.JsonNumber, "At most this"),
    type: field(Schema.Literal("string", "number", "boolean", "array", "object", "null"), "Of this JSON type"),
    exists: field(Schema.Boolean, "Present, or absent"),
    truthy: field(Schema.Boolean, "True, or false, as a JavaScript condition"),
    length: field(Nested, "Text or a list whose length matches"),
    schema: field(Json, "Valid against this JSON Schema"),
    all: field(Schema.Array(Nested), "What each of these matches"),
    each: field(
      Schema.Record({ key: Schema.String, value: Nested }),
      "A list whose every item matches, by path in the item"
    ),
    not: field(Nested, "Anything that this does not match")
  })
).annotations({ identifier: "Matcher" })
