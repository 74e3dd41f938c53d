import { VeraError } from "@vera/core"
import type { StepTest } from "@vera/core/steps"
import * as Either from "effect/Either"
import { type Document, documentOf } from "../document/Document.ts"
import { listProblems } from "../document/listProblems.ts"
import { parseContent } from "../document/readDocument.ts"
import { parseEither, testSource } from "./StepSource.ts"

const testOf = (document: Document): Either.Either<StepTest, VeraError> => {
  const { value, problems } = testSource(document)
  return value && problems.length === 0
    ? Either.right(value)
    : Either.left(new VeraError({ code: "steps_invalid", message: listProblems(document, problems).join("\n") }))
}

/**
 * A test or a bare list of steps, from JSON or YAML. The error lists every problem of its form, each with its position.
 * Whether it can run in an environment is for `checkTest` or a `StepLibrary` to say.
 */
export const parseSteps = (content: string | Uint8Array, fileName: string): Either.Either<StepTest, VeraError> =>
  testOf(parseContent(fileName, content, parseEither))

/** As `parseSteps`, for a value that is already parsed. A bare list is given `name`. */
export const decodeSteps = (value: unknown, name = "steps"): Either.Either<StepTest, VeraError> =>
  testOf(documentOf(value, name))
