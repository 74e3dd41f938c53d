import { existsSync, readFileSync, realpathSync } from "node:fs"
import { join, posix } from "node:path"
import { repositoryPath } from "@vera/catalog"
import { type Environment, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser"
import picomatch from "picomatch"
import { Config, Rule, type Settings } from "./Settings.ts"

const Rules = Schema.Array(Rule).pipe(
  Schema.filter((rules) => {
    const repeated = rules.find((rule, index) => rules.findIndex(({ id }) => id === rule.id) < index)
    return !repeated || `two rules have the id "${repeated.id}"`
  })
)

const invalid = (message: string) => new VeraError({ code: "config_invalid", message })

/** Comments and trailing commas are allowed. No message quotes a value, which could be a secret. */
const readJson = <A, I>(root: string, path: string, schema: Schema.Schema<A, I>, absent: A) =>
  Effect.gen(function* () {
    if (!existsSync(join(root, path))) return absent
    const text = yield* Effect.try({
      try: () => new TextDecoder().decode(readFileSync(join(root, path))),
      catch: (cause) => invalid(`Cannot read ${path}: ${cause}`)
    })
    if (text.includes("\0")) return yield* invalid(`${path} is not UTF-8 text. Save it as UTF-8.`)
    if (!text.trim()) return yield* invalid(`${path} is empty. Restore it or delete it.`)
    const errors: Array<ParseError> = []
    const json: unknown = parse(text, errors, { allowTrailingComma: true })
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length
      const what = printParseErrorCode(errors[0].error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
      return yield* invalid(`${path} is not valid JSON: ${what} on line ${line}.`)
    }

    return yield* Schema.decodeUnknown(schema, { onExcessProperty: "error" })(json).pipe(
      Effect.mapError((error) => {
        const [issue] = ParseResult.ArrayFormatter.formatErrorSync(error)
        const problem = issue?.message
          .replace(/, actual [\s\S]*/, "")
          .replace(/^Expected (ReadonlyArray.*|\{.*)/s, (it) =>
            it.includes("d {") ? "must be an object" : "must be a list"
          )
        return invalid(
          `${path}: ${issue?.path.length ? `"${issue.path.join(".")}" ` : ""}${problem?.replace(/^Expected/, "must be")}.`
        )
      })
    )
  })

/** The settings of the nearest folder, from `cwd` up to the repository's root, that has any. */
export const readSettings = (root: string, cwd: string): Effect.Effect<Settings, VeraError> =>
  Effect.gen(function* () {
    const hasSettings = (folder: string) =>
      ["config", "rules"].some((name) => existsSync(join(root, folder, `.vera/${name}.json`)))
    const parts = repositoryPath(root, realpathSync.native(cwd)).split("/")
    while (parts.length > 0 && !hasSettings(parts.join("/"))) parts.pop()
    const folder = parts.join("/")
    return {
      folder,
      config: yield* readJson(root, posix.join(folder, ".vera/config.json"), Config, {}),
      rules: yield* readJson(root, posix.join(folder, ".vera/rules.json"), Rules, [])
    }
  })

/** The named environment. Without a name, a sole environment is the default. */
export const chooseEnvironment = (
  { config }: Settings,
  name: string | undefined
): Effect.Effect<Environment, VeraError> => {
  const all = new Map(Object.entries(config.environments ?? {}))
  const chosen = name === undefined ? (all.size === 1 && [...all.values()][0]) || {} : all.get(name)
  const known =
    all.size > 0 ? `Choose from: ${[...all.keys()].join(", ")}.` : 'Add it under "environments" in .vera/config.json.'
  return chosen
    ? Effect.succeed(chosen)
    : new VeraError({ code: "environment_not_found", message: `There is no environment "${name}". ${known}` })
}

/** Matches repository paths against the globs of a settings file. A folder stands for all that is in it. */
export const pathMatcher = ({ folder }: Settings, globs: ReadonlyArray<string> = []): ((path: string) => boolean) => {
  const whole = globs.map((glob) => posix.join(folder, glob.replaceAll("\\", "/")).replace(/^\/|\/$/g, ""))
  const matches = picomatch(
    whole.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true }
  )
  // Brackets and parentheses are glob syntax, and also what file routes are named with.
  return (path) => matches(path) || whole.some((glob) => `${path}/`.startsWith(`${glob.replace(/\/\*\*$/, "")}/`))
}
