import { realpathSync } from "node:fs"
import { repositoryPath } from "@vera/catalog"
import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import { type FormatName, formatNames, formats } from "./formats.ts"
import { findFiles, formatsOf } from "./source/findFiles.ts"
import { findRoot } from "./source/findRoot.ts"

export interface DetectedSuite {
  readonly format: FormatName
  readonly title: string
  /** The files that hold its tests, from `cwd`: the `paths` to import. */
  readonly paths: ReadonlyArray<string>
}

/** The formats that the repository holds, judged by what its files say. A file counts for the first that it fits. */
export const detectSuitesEffect = (
  options: { readonly cwd?: string | undefined } = {}
): Effect.Effect<ReadonlyArray<DetectedSuite>> =>
  Effect.gen(function* () {
    const cwd = realpathSync.native(options.cwd ?? ".")
    const root = yield* findRoot(cwd)
    const files = yield* Effect.promise(() => findFiles(root))
    const found = files.map((path) => {
      const candidates = formatNames.filter((name) => formats[name].files.test(path))
      return { path: repositoryPath(cwd, path), format: formatsOf(path, candidates)[0] }
    })
    return formatNames.flatMap((format) => {
      const paths = found.filter((it) => it.format === format).map((it) => it.path)
      return paths.length > 0 ? { format, title: formats[format].title, paths } : []
    })
  })

export const detectSuites = (options?: { readonly cwd?: string | undefined }) =>
  runToPromise(detectSuitesEffect(options))
