import * as Schema from "effect/Schema"

/** An input field that holds one is named after its noun: `projectId`, or `testIds` for several. */
export const Id = Schema.String.pipe(
  Schema.pattern(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/, { message: () => "must be a UUID in lower case" })
).annotations({ identifier: "Id", description: "A UUID" })

/** Such as `2027-01-04T07:00:00.000Z`. */
export const Instant = Schema.String.pipe(
  Schema.pattern(/^[1-9]\d{3}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)$/, {
    message: () => "must be a time with its zone, such as 2027-01-04T07:00:00Z"
  }),
  Schema.filter((text) => !Number.isNaN(Date.parse(text)) || "must be a time that exists", { jsonSchema: {} })
).annotations({ identifier: "Instant", description: "An ISO 8601 time", examples: ["2099-01-04T07:00:00.000Z"] })

/** Free text, which a text column can hold exactly. */
export const text = (mostCharacters: number) =>
  Schema.String.pipe(
    Schema.maxLength(mostCharacters, { message: () => `must have at most ${mostCharacters} characters` }),
    Schema.filter((it) => !/[\0\p{Surrogate}]/u.test(it) || "must hold no NUL and no half of a surrogate pair", {
      jsonSchema: {}
    })
  )

/** One line that is not blank. */
export const line = (mostCharacters: number) =>
  text(mostCharacters).pipe(
    Schema.filter((it) => (/\S/.test(it) && !/\p{Control}/u.test(it)) || "must be one line of text, and not blank", {
      jsonSchema: { minLength: 1 }
    })
  )

export const Name = line(200)

/** It has a message of its own, since a field's description would otherwise stand in its errors. */
export const between = (least: number, most: number) =>
  Schema.Number.pipe(
    Schema.filter(
      (it) => (Number.isInteger(it) && it >= least && it <= most) || `must be a whole number from ${least} to ${most}`,
      {
        jsonSchema: { type: "integer", minimum: least, maximum: most }
      }
    )
  )

/** The same fields, each of which may be left out. */
export const optional = <Fields extends Record<string, Schema.Schema.Any>>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, Schema.optional(field)])) as {
    readonly [Key in keyof Fields]: Schema.optional<Fields[Key]>
  }
