import { createHash } from "node:crypto"
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs"
import { join } from "node:path"
import type { Tree, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { isEditorFile, isScript, isStyleSheet } from "../fileKinds.ts"
import { git, records } from "./git.ts"
import { ownOutputs } from "./ownOutputs.ts"

/** The working directory at one moment. */
export interface Snapshot {
  readonly root: string
  /** Absent on a detached head. */
  readonly branch: string | undefined
  readonly tree: Tree
  /** Git's hash of each file that is tracked or not ignored, as it is on disk. */
  readonly files: ReadonlyMap<string, string>
  /** The same for the commit alone. */
  readonly committed: ReadonlyMap<string, string>
  /** The env files in `tree` that git ignores. */
  readonly ignored: ReadonlySet<string>
}

/** What installs, runs and editors leave behind. Untracked, it is no change, even where nobody thought to ignore it. */
const isLeftover = (path: string) =>
  /(^|\/)(node_modules|playwright-report|blob-report|\.vera\/cache)(\/|$)|^\.[^/]+\/.*\/$/.test(path) ||
  // An app may have a page by either name.
  (/(^|\/)(test-results|\.auth)\//.test(path) && !isScript(path) && !isStyleSheet(path)) ||
  isEditorFile(path)
export const isEnvFile = (path: string) => /(^|\/)(\.env(\.[^/]+)?|[^/]+\.env|\.dev\.vars)$/.test(path)
const largestHashedBytes = 64 * 2 ** 20

/** Git's name for a file's content, in the repository whose commits look like `commit`. */
export const blobHash = (commit: string, content: Buffer | string): string =>
  createHash(commit.length > 40 ? "sha256" : "sha1")
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest("hex")

const hashOnDisk = (root: string, commit: string, path: string): Effect.Effect<string | null, VeraError> =>
  Effect.suspend(() => {
    const absolute = join(root, path)
    const content = Effect.try(() => {
      const stats = lstatSync(absolute)
      if (stats.isDirectory()) return lstatSync(join(absolute, ".git")) && undefined
      if (stats.isSymbolicLink()) return readlinkSync(absolute)
      return stats.isFile() && stats.size <= largestHashedBytes
        ? readFileSync(absolute)
        : `${stats.size} ${stats.mtimeMs}`
    })
    // A submodule or nested repository is one entry, which stands for its whole state.
    const nested = Effect.map(readSnapshot(absolute), ({ tree }) => JSON.stringify(tree))
    return content.pipe(
      Effect.flatMap((it) => (it === undefined ? nested : Effect.succeed(it))),
      Effect.match({ onSuccess: (it) => blobHash(commit, it), onFailure: () => null })
    )
  })

/** How many fields stand before the path in each kind of `--porcelain=v2` record. */
const fieldsBeforePath: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1, "!": 1 }

/**
 * `git status` does not look at a file that is marked assume-unchanged (a lower-case tag) or skip-worktree (`S`), though
 * the app does. One of the second kind that is absent was left out by a sparse checkout.
 */
const unwatched = (root: string, index: string) =>
  Array.from(index.matchAll(/(?:^|\0)([a-zS]) ([^\0]+)/g)).flatMap(([, tag, path = ""]) =>
    tag === "h" || existsSync(join(root, path)) ? [[path, "1"] as const] : []
  )

export const readSnapshot = (root: string): Effect.Effect<Snapshot, VeraError> =>
  Effect.gen(function* () {
    const flags = ["--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all", "--ignored=matching"]
    const [status, listing, index] = yield* Effect.all(
      [
        git(root, ["status", "--porcelain=v2", "-z", "--ignore-submodules=none", ...flags]),
        git(root, ["ls-tree", "-r", "-z", "HEAD"]),
        git(root, ["ls-files", "-v", "-z"])
      ],
      { concurrency: "unbounded" }
    )
    const committed = new Map<string, string>()
    for (const record of records(listing)) {
      const tab = record.indexOf("\t")
      committed.set(record.slice(tab + 1), record.slice(record.indexOf(" ", 7) + 1, tab))
    }
    const header = (name: string) => new RegExp(`# branch\\.${name} ([^\\0]+)`).exec(status)?.[1] ?? ""
    const commit = header("oid")
    const files = new Map(committed)
    const ignored = new Set<string>()
    const dirty: Array<[string, string | null]> = []
    const reported = records(status).map((record) => {
      const kind = record.charAt(0)
      return [record.split(" ").slice(fieldsBeforePath[kind]).join(" "), kind] as const
    })
    const untracked = reported.flatMap(([path, kind]) => (kind === "?" && !isLeftover(path) ? path : []))
    const outputs = yield* ownOutputs(root, untracked, committed)
    for (const [path, kind] of [...reported, ...unwatched(root, index)]) {
      if (
        kind === "#" ||
        (kind === "?" && (isLeftover(path) || outputs.has(path))) ||
        (kind === "!" && (!isEnvFile(path) || isEditorFile(path)))
      )
        continue
      const hash = yield* hashOnDisk(root, commit, path)
      if (hash === (committed.get(path) ?? null)) continue
      dirty.push([path, hash])
      if (kind === "!" && !committed.has(path)) ignored.add(path)
      else if (hash === null) files.delete(path)
      else files.set(path, hash)
    }
    const branch = header("head") === "(detached)" ? undefined : header("head")
    return { root, branch, tree: { commit, dirty: Object.fromEntries(dirty) }, files, committed, ignored }
  })

/** The env files that git ignores, whose values are secret. Outside a repository there are none. */
export const ignoredEnvFiles = (root: string): Effect.Effect<Array<string>> =>
  Effect.match(readSnapshot(root), { onSuccess: ({ ignored }) => [...ignored], onFailure: () => [] })
