import * as Schema from "effect/Schema"

const Paths = (description: string) =>
  Schema.optional(
    Schema.Array(Schema.String.pipe(Schema.pattern(/^[/*]/, { message: () => "must start with / or *" })))
  ).annotations({ description: `${description}. A * stands for any text` })

const upTo = (most: number, description: string) =>
  Schema.optional(Schema.Int.pipe(Schema.between(1, most))).annotations({ description })

/** How an environment is crawled. */
export const RadarSettings = Schema.Struct({
  urls: Schema.optional(Schema.Array(Schema.NonEmptyString)).annotations({
    description: "Pages that no link leads to"
  }),
  exclude: Paths("Paths that are never opened"),
  allow: Paths("Paths that change nothing, although they look destructive or are read through POST"),
  maxPages: upTo(50_000, "By default, 1,000"),
  samples: upTo(50_000, "How many URLs of one page, such as /orders/1 and /orders/2, are opened. By default, 3"),
  maxMinutes: upTo(24 * 60, "By default, 30"),
  tabs: upTo(16, "How many pages are open at once. By default, chosen from the number of cores"),
  robots: Schema.optional(Schema.Boolean).annotations({ description: "False ignores robots.txt" })
}).annotations({ identifier: "RadarSettings" })
export type RadarSettings = typeof RadarSettings.Type
