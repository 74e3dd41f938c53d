import { existsSync, realpathSync, statSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { isOwnPath, repositoryPath } from "@vera/catalog"
import { runToPromise, usageError, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import type { Conversion } from "./Conversion.ts"
import { converters, type FormatName, formatNames, formats } from "./formats.ts"
import type { ImportReport } from "./ImportReport.ts"
import { applyRules, type RuleOptions } from "./rules/applyRules.ts"
import { wrongFormat } from "./source/convertEach.ts"
import { findFiles, formatsOf } from "./source/findFiles.ts"
import { findRoot, settingsAt } from "./source/findRoot.ts"
import { writeImport } from "./write/writeImport.ts"

export interface ConvertOptions extends Pick<RuleOptions, "onSecret"> {
  /** One of `formatNames`. */
  readonly format: string
  /** Files or folders, from `cwd`. They may lie outside the repository. */
  readonly paths: ReadonlyArray<string>
  /** Any folder of the project. By default, the process's own. */
  readonly cwd?: string | undefined
}

export interface ImportOptions extends ConvertOptions {
  /** Reports what would be written, and writes nothing. */
  readonly dryRun?: boolean | undefined
}

const aliases: Readonly<Record<string, FormatName>> = {
  wdio: "webdriverio",
  swagger: "openapi",
  "selenium-ide": "side"
}

/** The format that a user means by a name, in any case. */
export const formatNamed = (typed: string): FormatName | undefined =>
  formatNames.find((name) => name === typed.toLowerCase() || name === aliases[typed.toLowerCase()])

const nothingIn = (shown: string, format: FormatName, files: ReadonlyArray<string>, { losses }: Conversion) => {
  const candidates = (path: string) =>
    formatNames.filter((name) => files.length === 1 || formats[name].files.test(path))
  const found = files.flatMap((path) => formatsOf(path, candidates(path)))
  const other = found.includes(format) ? undefined : found[0]
  const causes = losses.slice(0, 10).map((loss) => `\n${loss.source}: ${loss.reason}.`)
  const cause = other
    ? ` ${wrongFormat(format, other)}.`
    : causes.join("") || ` It holds no ${formats[format].title} tests.`
  return new VeraError({ code: "import_invalid", message: `Nothing was imported from ${shown}.${cause}` })
}

const readSuite = (options: ConvertOptions) =>
  Effect.gen(function* () {
    const named = formatNamed(options.format)
    if (!named)
      return yield* usageError(`There is no format "${options.format}". Choose from: ${formatNames.join(", ")}.`)
    const cwd = realpathSync.native(options.cwd ?? ".")
    const missing = options.paths.find((path) => !path || !existsSync(resolve(cwd, path)))
    if (missing !== undefined) return yield* usageError(`There is no file or folder "${missing}".`)
    const paths = options.paths.map((path) => realpathSync.native(resolve(cwd, path)))
    const [first] = paths
    if (!first) return yield* usageError("Name a file or folder to import.")

    const root = yield* findRoot(cwd)
    const isFolder = (path: string) => statSync(path).isDirectory()
    const holdsAll = (folder: string) => paths.every((path) => isOwnPath(repositoryPath(folder, path)))
    let sourceRoot = holdsAll(root) ? root : yield* findRoot(isFolder(first) ? first : dirname(first))
    while (paths.some((path) => repositoryPath(sourceRoot, path).split("/")[0] === ".."))
      sourceRoot = dirname(sourceRoot)
    const listed = yield* Effect.promise(() =>
      Promise.all(paths.map(async (path) => (isFolder(path) ? findFiles(path) : [path])))
    )
    const all = [...new Set(listed.flat().map((path) => resolve(path)))]
    const filesOf = (name: FormatName) => all.filter((path) => paths.includes(path) || formats[name].files.test(path))
    // Selenium's users call its IDE's projects Selenium too.
    const isIde =
      all.some((path) => formats.side.files.test(path)) &&
      !filesOf("selenium").some((path) => formatsOf(path, ["selenium"])[0])
    const format = named === "selenium" && isIde ? "side" : named
    const files = filesOf(format)
    const conversion = yield* Effect.promise(async () =>
      (await converters[format]())({ root: sourceRoot, files, named: paths })
    )
    if (conversion.tests.length === 0 && Object.keys(conversion.environments ?? {}).length === 0) {
      const isUnderstood = conversion.losses.length > 0 && files.some((path) => formatsOf(path, [format])[0])
      if (!isUnderstood || conversion.losses.some((it) => it.kind === "unreadable"))
        return yield* nothingIn(options.paths.join(", "), format, all, applyRules(conversion))
    }

    // What was in a folder outside the project cannot be told from what was in another.
    const scopes = (sourceRoot === root ? paths : files).map((path) => repositoryPath(sourceRoot, path))
    const known = new Set([...scopes, ...conversion.tests.map((it) => it.origin.file)])
    const folders = sourceRoot === root ? scopes.map((scope) => scope && `${scope}/`) : []
    const covers = (file: string) => known.has(file) || folders.some((folder) => file.startsWith(folder))
    return { cwd, root, format, conversion, covers }
  })

/** Converts a suite in memory: tests, groups and losses, with no credential or host in them. */
export const convertSuiteEffect = (options: ConvertOptions): Effect.Effect<Conversion, VeraError> =>
  Effect.map(readSuite(options), ({ conversion }) => applyRules(conversion, options))

/** Writes a suite as step files, and adds what they need to the config. It sends no request and runs no code. */
export const importSuiteEffect = (options: ImportOptions): Effect.Effect<ImportReport, VeraError> =>
  Effect.gen(function* () {
    const { cwd, conversion, ...suite } = yield* readSuite(options)
    const settings = yield* settingsAt(suite.root, cwd)
    return yield* writeImport(conversion, { ...options, ...suite, settings })
  })

export const convertSuite = (options: ConvertOptions) => runToPromise(convertSuiteEffect(options))
export const importSuite = (options: ImportOptions) => runToPromise(importSuiteEffect(options))
