import { type StepGroup, type StepPath, type StepTest, valueAt } from "@vera/core/steps"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import * as Schema from "effect/Schema"
import { type Document, offsetAt, type Problem } from "../document/Document.ts"
import { decodeDocument } from "../document/decodeDocument.ts"
import { parseJson } from "../document/parseJson.ts"
import { parseYaml } from "../document/parseYaml.ts"
import type { Parser } from "../document/readDocument.ts"
import { GroupFile, TestFile } from "./StepFile.ts"
import { withoutExtension } from "./stepPaths.ts"
import { synonyms } from "./synonyms.ts"

/** A test or group as one file gives it. */
export interface StepSource<A> {
  readonly document: Document
  /** With problems, this is what is left without the wrong steps: fit to be checked further, and not to run. */
  readonly value: A | undefined
  readonly problems: ReadonlyArray<Problem>
}

/** JSON or YAML, by the name's extension or else by how the text starts. */
export const parseEither: Parser = (name, text) =>
  (/\.jsonc?$/i.test(name) || (!/\.ya?ml$/i.test(name) && /^\s*[[{/]/.test(text)) ? parseJson : parseYaml)(name, text)

/** Where a step stands in a file, which may be a bare list. */
export const offsetOfStep = (document: Document, path: StepPath): number | undefined =>
  offsetAt(document, document.root?.kind === "list" ? path.slice(1) : path)

/** Sets the variables that a wrong step would, so that their uses raise no false alarm. */
const standInFor = (step: unknown) => {
  const names = ["store", "variables"].flatMap((key) => Object.keys(valueAt(step, [key]) ?? {}))
  const stored = valueAt(step, ["as"])
  if (typeof stored === "string") names.push(stored)
  return { action: "set", variables: Object.fromEntries(names.map((name) => [name, ""])) }
}

const withoutWrongSteps = (partial: unknown, problems: ReadonlyArray<Problem>) => {
  for (const { path = [] } of problems) {
    const at = path.findIndex(
      (key, index) => typeof key === "number" && (index === 0 || /^(setup|steps|cleanup)$/.test(`${path[index - 1]}`))
    )
    const steps = valueAt(partial, path.slice(0, at).map(String))
    if (at >= 0 && Array.isArray(steps)) steps[Number(path[at])] = standInFor(steps[Number(path[at])])
    else if (Predicate.isRecord(partial)) Reflect.deleteProperty(partial, `${path[0]}`)
  }
  return partial
}

const read = <A, I, B>(schema: Schema.Schema<A, I>, document: Document, complete: (value: A) => B): StepSource<B> => {
  const { value, problems, partial } = decodeDocument(schema, document, synonyms)
  const kept = value ?? Option.getOrUndefined(Schema.decodeUnknownOption(schema)(withoutWrongSteps(partial, problems)))
  return { document, problems, value: kept === undefined ? undefined : complete(kept) }
}

export const testSource = (document: Document): StepSource<StepTest> =>
  read(TestFile, document, (value) => {
    const name = withoutExtension(document.name.replace(/^.*[\\/]/, "")) || "steps"
    return "steps" in value ? { ...value, name: value.name ?? name } : { name, steps: value }
  })

export const groupSource = (document: Document): StepSource<StepGroup> =>
  read(GroupFile, document, (value) =>
    "steps" in value ? { ...(value.params && { params: value.params }), steps: value.steps } : { steps: value }
  )
