import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { conform, type Synonyms } from "./conform.ts"
import { childOf, type Document, type Problem } from "./Document.ts"

const newestVersion = 1

export interface Decoded<A> {
  /** Absent if there is any problem. */
  readonly value?: A | undefined
  readonly problems: ReadonlyArray<Problem>
  /** As much as could be made of the document. */
  readonly partial?: unknown
}

/** Reads a document by a schema, and finds all its problems at once. */
export const decodeDocument = <A, I>(
  schema: Schema.Schema<A, I>,
  document: Document,
  synonyms?: Synonyms
): Decoded<A> => {
  const { root } = document
  if (!root) return { problems: document.problems }
  const version = childOf(root, "version")
  // A newer file's unknown fields are no mistakes, so they are not listed.
  if (version?.kind === "scalar" && Number(version.value) > newestVersion) {
    const message = `It is of version ${Number(version.value)}, for a newer Vera: this one reads version ${newestVersion}. Upgrade vera-agent.`
    return { problems: [{ offset: version.offset, message }] }
  }
  const { value: partial, problems } = conform(schema, root, synonyms)
  const told = new Set(document.problems.map((it) => it.offset))
  const all = [...document.problems, ...problems.filter((it) => !told.has(it.offset))]
  if (all.length > 0) return { problems: all, partial }
  return Either.match(Schema.decodeUnknownEither(schema)(partial), {
    onRight: (value) => ({ value, problems: [], partial }),
    onLeft: () => ({ problems: [{ message: "It holds a value that JSON cannot express." }] })
  })
}
