import { VeraError } from "@vera/core"
import type { StepTest } from "@vera/core/steps"
import * as Either from "effect/Either"
import { type Document, documentOf } from "../document/Document.ts"
import { decodeDocument } from "../document/decodeDocument.ts"
import { listProblems } from "../document/listProblems.ts"
import { parseJson } from "../document/parseJson.ts"
import { parseYaml } from "../document/parseYaml.ts"
import { type Parser, parseContent } from "../document/readDocument.ts"
import { TestFile } from "./StepFile.ts"
import { synonyms } from "./synonyms.ts"

/** JSON or YAML, by the name's extension or else by how the text starts. */
export const parseEither: Parser = (name, text) =>
  (/\.jsonc?$/i.test(name) || (!/\.ya?ml$/i.test(name) && /^\s*[[{/]/.test(text)) ? parseJson : parseYaml)(name, text)

const testOf = (document: Document): Either.Either<StepTest, VeraError> => {
  const { value, problems } = decodeDocument(TestFile, document, synonyms)
  if (!value)
    return Either.left(new VeraError({ code: "steps_invalid", message: listProblems(document, problems).join("\n") }))
  const name = document.name.replace(/^.*[\\/]|\.(jsonc?|ya?ml)$/gi, "") || "steps"
  return Either.right("steps" in value ? { ...value, name: value.name ?? name } : { name, steps: value })
}

/** A test or a bare list of steps, from JSON or YAML. The error lists every problem, each with its position. */
export const parseSteps = (content: string | Uint8Array, fileName: string): Either.Either<StepTest, VeraError> =>
  testOf(parseContent(fileName, content, parseEither))

/** As `parseSteps`, for a value that is already parsed. A bare list is given `name`. */
export const decodeSteps = (value: unknown, name = "steps"): Either.Either<StepTest, VeraError> =>
  testOf(documentOf(value, name))
