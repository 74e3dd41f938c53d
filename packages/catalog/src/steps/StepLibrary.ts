import { resolve } from "node:path"
import { type ErrorCode, suggestNames, VeraError } from "@vera/core"
import { append } from "@vera/core/plain"
import {
  describePath,
  type StepGroup,
  type StepPath,
  type StepTest,
  type TestProblem,
  walkSteps
} from "@vera/core/steps"
import * as Either from "effect/Either"
import { type Document, documentOf, type Problem } from "../document/Document.ts"
import { listProblems, placeAt } from "../document/listProblems.ts"
import { parseContent, readDocument } from "../document/readDocument.ts"
import { groupSource, offsetOfStep, parseEither, type StepSource, testSource } from "./StepSource.ts"
import { stepFilesIn, stepFolder, withoutExtension } from "./stepPaths.ts"

/** Steps in a file, as the content of one, or as a value. `name` is what messages call them. */
export type StepInput =
  | { readonly file: string; readonly name?: string | undefined }
  | { readonly content: string | Uint8Array; readonly name: string }
  | { readonly value: unknown; readonly name: string }

/** A test that holds every group it uses. */
export interface LoadedTest {
  readonly test: StepTest
  /** `file:line:column` of a step, in the test's file or a shared group's. */
  readonly placeOf: (path: StepPath) => string
  /** The test's document or a shared group's, and the path in that. */
  readonly sourceOf: (path: StepPath) => { document: Document; path: StepPath; isShared: boolean }
}

export const openSteps = (root: string, input: StepInput): Document => {
  if ("file" in input) return readDocument(resolve(root, input.file), input.name ?? input.file, parseEither)
  return "value" in input ? documentOf(input.value, input.name) : parseContent(input.name, input.content, parseEither)
}

/** The shared groups of one `.vera` folder, each read once. */
export class StepLibrary {
  private readonly files = new Map<string, Array<string>>()
  private readonly groups = new Map<string, StepSource<StepGroup>>()
  private readonly home: string

  constructor(
    private readonly root: string,
    folder = ""
  ) {
    this.home = stepFolder(folder, "groups")
    for (const path of stepFilesIn(root, folder, "groups")) {
      const name = withoutExtension(path.slice(this.home.length + 1))
      append(this.files, name, path)
    }
  }

  private group(name: string): StepSource<StepGroup> | undefined {
    const [file, rival] = this.files.get(name) ?? []
    if (file && !this.groups.has(name)) {
      const source = groupSource(openSteps(this.root, { file }))
      const clash = rival ? [{ message: `${rival} is a group of the same name. Remove or rename one.` }] : []
      this.groups.set(name, { ...source, problems: [...source.problems, ...clash] })
    }
    return this.groups.get(name)
  }

  /** Adds the shared groups that a test uses, at any depth. One that cannot be read is left out. */
  private inline(own: StepTest) {
    const shared = new Map<string, StepSource<StepGroup> | undefined>()
    for (let test = own; ; ) {
      const uses = walkSteps(test).flatMap(({ step, path }) =>
        step.action === "use" && !Object.hasOwn(test.groups ?? {}, step.group) ? { name: step.group, path } : []
      )
      const unseen = uses.filter(({ name }) => !shared.has(name))
      if (unseen.length === 0) return { test, shared, unresolved: uses }
      for (const { name } of unseen) shared.set(name, this.group(name))
      const found = [...shared].flatMap(([name, source]) => (source?.value ? [[name, source.value] as const] : []))
      test = { ...own, groups: { ...own.groups, ...Object.fromEntries(found) } }
    }
  }

  /** Reads a test. The error lists, with positions, all that is wrong with its files and all that `check` finds. */
  load(input: StepInput, check: (test: StepTest) => ReadonlyArray<TestProblem>): Either.Either<LoadedTest, VeraError> {
    const source = testSource(openSteps(this.root, input))
    const problems = new Map<Document, Array<Problem>>([[source.document, [...source.problems]]])
    const refuse = (code: ErrorCode) => {
      const message = [...problems].flatMap(([document, list]) => listProblems(document, list)).join("\n")
      return Either.left(new VeraError({ code, message }))
    }
    if (!source.value) return refuse("steps_invalid")

    const { test, shared, unresolved } = this.inline(source.value)
    for (const group of shared.values()) if (group) problems.set(group.document, [...group.problems])
    const isMalformed = [...problems.values()].some((list) => list.length > 0)
    const sourceOf = (path: StepPath) => {
      const group = path[0] === "groups" ? shared.get(`${path[1]}`) : undefined
      return { document: (group ?? source).document, path: group ? path.slice(2) : path, isShared: group !== undefined }
    }
    const locate = (at: StepPath) => {
      const { document, path } = sourceOf(at)
      return { document, offset: offsetOfStep(document, path) }
    }
    const known = [...new Set([...Object.keys(source.value.groups ?? {}), ...this.files.keys()])]
    const unknown = unresolved.flatMap(({ name, path }): TestProblem | [] => {
      const advice = suggestNames(name, known, `Add it under "groups", or as a file in ${this.home}.`)
      return shared.get(name) ? [] : { code: "steps_invalid", path, message: `There is no group "${name}". ${advice}` }
    })
    const isTold = new Set(unresolved.map(({ path }) => path.join()))
    const found = [...unknown, ...check(test).filter(({ path }) => !isTold.has(path.join()))]
    for (const { path, message } of found) {
      const { document, offset } = locate(path)
      problems
        .get(document)
        ?.push({ offset, message: offset === undefined ? `${describePath(path)}: ${message}` : message })
    }
    const [first] = found
    if (isMalformed || first) return refuse(isMalformed || !first ? "steps_invalid" : first.code)
    return Either.right({
      test,
      sourceOf,
      placeOf: (path) => {
        const { document, offset } = locate(path)
        return placeAt(document, offset)
      }
    })
  }
}
