import { existsSync, realpathSync } from "node:fs"
import { join, posix } from "node:path"
import { decodeDocument, listProblems, parseJson, readDocument, repositoryPath } from "@vera/catalog"
import { type Environment, suggestNames, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import picomatch from "picomatch"
import { Config, QuarantineEntry, Rule, type Settings } from "./Settings.ts"

const Rules = Schema.Array(Rule).pipe(
  Schema.filter((rules) => {
    const repeated = rules.find((rule, index) => rules.findIndex(({ id }) => id === rule.id) < index)
    return !repeated || `holds two rules with the id "${repeated.id}"`
  })
)

const readJson = <A, I>(root: string, path: string, schema: Schema.Schema<A, I>, absent: A) =>
  Effect.gen(function* () {
    if (!existsSync(join(root, path))) return absent
    const document = readDocument(join(root, path), path, parseJson)
    const { value, problems } = decodeDocument(schema, document)
    const message = listProblems(document, problems).join("\n")
    return value ?? (yield* new VeraError({ code: "config_invalid", message }))
  })

/** The settings of the nearest folder, from `cwd` up to the repository's root, that has any. */
export const readSettings = (root: string, cwd: string): Effect.Effect<Settings, VeraError> =>
  Effect.gen(function* () {
    const hasSettings = (folder: string) =>
      ["config", "rules", "quarantine"].some((name) => existsSync(join(root, folder, `.vera/${name}.json`)))
    const parts = repositoryPath(root, realpathSync.native(cwd)).split("/")
    while (parts.length > 0 && !hasSettings(parts.join("/"))) parts.pop()
    const folder = parts.join("/")
    return {
      folder,
      config: yield* readJson(root, posix.join(folder, ".vera/config.json"), Config, {}),
      rules: yield* readJson(root, posix.join(folder, ".vera/rules.json"), Rules, []),
      quarantine: yield* readJson(root, posix.join(folder, ".vera/quarantine.json"), Schema.Array(QuarantineEntry), [])
    }
  })

/** The named environment. Without a name, a sole environment is the default, unless it says otherwise. */
export const chooseEnvironment = (
  { config }: Settings,
  name: string | undefined
): Effect.Effect<Environment, VeraError> => {
  const all = new Map(Object.entries(config.environments ?? {}))
  const defaults = [...all.values()].filter((it) => it.default !== false)
  const chosen = name === undefined ? (defaults.length === 1 && defaults[0]) || {} : all.get(name)
  const known = suggestNames(name ?? "", [...all.keys()], 'Add it under "environments" in .vera/config.json.')
  return chosen
    ? Effect.succeed(chosen)
    : new VeraError({ code: "environment_not_found", message: `There is no environment "${name}". ${known}` })
}

export const nameOfEnvironment = ({ config: { environments = {} } }: Settings, chosen: Environment) =>
  Object.keys(environments).find((name) => environments[name] === chosen)

/** Matches repository paths against the globs of a settings file. A folder stands for all that is in it. */
export const pathMatcher = (
  { folder }: Pick<Settings, "folder">,
  globs: ReadonlyArray<string> = []
): ((path: string) => boolean) => {
  const whole = globs.map((glob) =>
    posix
      .join(folder, (glob.trim() || glob).replaceAll("\\", "/"))
      .replace(/^\/|\/$/g, "")
      .normalize()
  )
  const matches = picomatch(
    whole.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true }
  )
  // Brackets and parentheses are glob syntax, and also what file routes are named with.
  const isNamed = (path: string) =>
    matches(path) || whole.some((glob) => `${path}/`.startsWith(`${glob.replace(/\/\*\*$/, "")}/`))
  // An accented letter has two encodings, and a name copied on macOS may have the other.
  return (path) => isNamed(path.normalize())
}
