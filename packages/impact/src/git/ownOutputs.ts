import { type BigIntStats, fstatSync, lstatSync } from "node:fs"
import { join, posix } from "node:path"
import { outputKindOf } from "@vera/catalog"
import type { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { isFixture } from "../fileKinds.ts"
import { tryGit } from "./git.ts"

const kindOf = (path: string) => `${posix.dirname(path)}/*${posix.extname(path)}`

/**
 * Whether a new file lies where a job leaves its reports. One among committed files of its kind, as `locales/fr.json`
 * is, belongs with them, unless it lies in a project's top folder.
 */
export const liesApart = (committed: ReadonlyMap<string, string>): ((path: string) => boolean) => {
  let kinds: ReadonlySet<string> | undefined
  return (path) => {
    const folder = posix.dirname(path)
    if (path.includes(".vera/")) return false
    if (folder === "." || committed.has(`${folder}/package.json`)) return true
    kinds ??= new Set(Array.from(committed.keys(), kindOf))
    return !kinds.has(kindOf(path))
  }
}

const statOf = (read: () => BigIntStats) => Option.getOrUndefined(Option.liftThrowable(read)())

const isWrittenByVera = (file: string, streams: ReadonlyArray<BigIntStats | undefined>) => {
  const stats = statOf(() => lstatSync(file, { bigint: true }))
  if (!stats?.isFile()) return false
  if (streams.some((it) => it?.isFile() && it.ino === stats.ino && it.dev === stats.dev)) return true
  // With `| tee`, or from another shard in this checkout, a report is empty until its command ends.
  if (stats.size === 0n) return file.endsWith(".json")
  const kind = outputKindOf(file)
  return kind !== undefined && kind !== "foreign-junit"
}

const isServed = (path: string) => /(^|\/)(public|static|assets)\//.test(path)
/** Files that name a report in order to write, upload, ignore or explain it, and that no app or test runs. */
const bystanders = ["*.md", "*.sh", "*.log", ".*ignore", "package.json", "Makefile", "Jenkinsfile", "node_modules/**"]
const pipelines = [
  ".github/**",
  ".circleci/**",
  ".buildkite/**",
  ".ci/**",
  ".*.yml",
  "*-pipelines.yml",
  ".vera/cache/**"
]

/** Those of the files whose name stands in code, a page, data or a step test. If git cannot tell, all of them. */
const namedAmong = (root: string, paths: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    if (paths.length === 0) return paths
    const names = [...new Set(paths.map((path) => posix.basename(path)))]
    const { code, stdout } = yield* tryGit(root, [
      ...["grep", "--untracked", "--no-recurse-submodules", "--no-color", "-IFwoh"],
      ...names.flatMap((name) => ["-e", name]),
      "--",
      ...[...bystanders, ...pipelines].map((glob) => `:(exclude,glob)**/${glob}`),
      ...paths.map((path) => `:(exclude,literal)${path}`)
    ])
    return code > 1 ? paths : paths.filter((path) => stdout.includes(posix.basename(path)))
  })

/**
 * The untracked files that are Vera's own outputs, and so no change: maps, reports of any earlier command, and the
 * files that this process prints to. One that an app or a test may read, by its place or its name, is not among them.
 */
export const ownOutputs = (
  root: string,
  untracked: ReadonlyArray<string>,
  committed: ReadonlyMap<string, string>
): Effect.Effect<ReadonlySet<string>, VeraError> =>
  Effect.gen(function* () {
    const streams = [1, 2].map((descriptor) => statOf(() => fstatSync(descriptor, { bigint: true })))
    const isApart = liesApart(committed)
    const found = untracked
      .filter((path) => !committed.has(path) && !isFixture(path) && !isServed(path))
      .filter((path) => path.endsWith(".vera-map") || (isWrittenByVera(join(root, path), streams) && isApart(path)))
    const named = yield* namedAmong(root, found)
    return new Set(found.filter((path) => !named.includes(path)))
  })
