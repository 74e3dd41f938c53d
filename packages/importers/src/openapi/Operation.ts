import { uniqueBy } from "@vera/core/plain"
import { fields } from "../source/loose.ts"
import { bundleSchema, sampleOf } from "./bundleSchema.ts"
import { child, children, type Part, type References } from "./References.ts"

export interface Operation {
  readonly description: Part
  readonly references: References
  readonly isVersion2: boolean
  readonly method: string
  readonly path: string
  readonly pathItem: Part
  readonly part: Part
}

/** What the author gave as an example of a parameter or a body. */
export const givenExample = (holder: Part, references: References): unknown => {
  const { example, "x-example": extension } = fields(holder.value)
  const [first] = children(child(holder, "examples"))
  return example ?? extension ?? (first && fields(references.follow(first[1]).value).value)
}

/** A parameter of version 2.0 is its own schema. */
const schemaOf = (holder: Part): Part => (fields(holder.value).schema ? child(holder, "schema") : holder)

export const exampleOf = (holder: Part, references: References): unknown =>
  givenExample(holder, references) ?? sampleOf(bundleSchema(schemaOf(holder), references, "request"))

/** An operation's parameters replace those of its path that have the same name and place. */
export const parametersOf = ({ pathItem, part, references }: Operation): Array<Part> => {
  const all = [pathItem, part].flatMap((it) => children(child(it, "parameters"))).map(([, it]) => references.follow(it))
  return uniqueBy(all, (it) => `${fields(it.value).in} ${fields(it.value).name}`)
}
