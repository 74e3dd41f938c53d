import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { basename, dirname, join, resolve } from "node:path"
import { VeraError } from "@vera/core"
import { git, readSnapshot, tryGit } from "@vera/impact"
import * as Effect from "effect/Effect"
import { copyTree, isWithin } from "./copyTree.ts"

/** Git's folder is copied on its own. Caches may hold the original's paths, and footprints come from their store. */
const leftOut = /^\.git$|^\.vera\/cache\/(?!outlines|\.gitignore)|(^|\/)(node_modules\/\.(cache|vite)|\.next\/cache)$/
const leftOutOfGit = /^(objects|worktrees|hooks|lfs|logs|index|fsmonitor.*|config\.worktree|[^/]+\.lock)$/

const cannotCopy = ({ error }: { readonly error: unknown }) =>
  new VeraError({
    code: "audit_failed",
    message: `Cannot copy the working directory into ${tmpdir()}: ${error instanceof Error ? error.message : error}\nFree some space, or name another folder in TMPDIR.`
  })

/** Packages installed above a repository resolve from it too. */
const packagesAbove = (folder: string): string | undefined => {
  const packages = join(dirname(folder), "node_modules")
  return existsSync(packages) ? packages : dirname(folder) === folder ? undefined : packagesAbove(dirname(folder))
}

/** Gives the copy a repository of its own, which borrows the original's objects and writes none there. */
const copyRepository = (root: string, copy: string) =>
  Effect.gen(function* () {
    const [common = "", head = ""] = (yield* git(root, ["rev-parse", "--git-common-dir", "HEAD"])).split(/\r?\n/)
    const [from, to] = [resolve(root, common), join(copy, ".git")]
    yield* Effect.mapError(
      copyTree(from, to, (path) => leftOutOfGit.test(path)),
      cannotCopy
    )
    mkdirSync(join(to, "objects", "info"), { recursive: true })
    writeFileSync(join(to, "objects", "info", "alternates"), `${join(from, "objects")}\n`)
    const configure = (...args: Array<string>) => tryGit(root, ["config", "--file", join(to, "config"), ...args])
    yield* configure("--unset", "core.worktree")
    const settings = { "core.bare": "false", "core.fsmonitor": "false", "core.hooksPath": join(to, "hooks") }
    for (const setting of Object.entries(settings)) yield* configure(...setting)

    const places = yield* git(copy, ["rev-parse", "--show-toplevel", "--git-path", "index", "--git-path", "objects"])
    // Vera's own git leaves these two out, but the project's scripts would get them.
    const isInHook = process.env.GIT_DIR || process.env.GIT_INDEX_FILE
    if (isInHook || !places.split(/\r?\n/, 3).every((place) => isWithin(copy, resolve(copy, place))))
      return yield* new VeraError({
        code: "audit_failed",
        message: "GIT_DIR or a variable like it ties git to your repository, as in a git hook. Unset it for the audit."
      })
    yield* git(copy, ["update-ref", "--no-deref", "HEAD", head])
    yield* git(copy, ["reset", "--quiet"])
    yield* git(copy, ["update-index", "-q", "--refresh"])
  })

/** A copy of the working directory, with all that git ignores. Closing the scope removes it. */
export const scratchCopy = (root: string) =>
  Effect.gen(function* () {
    const { parent } = yield* Effect.acquireRelease(
      Effect.try(() => {
        const parent = realpathSync.native(mkdtempSync(join(tmpdir(), "vera-audit-")))
        const remove = () => rmSync(parent, { recursive: true, force: true, maxRetries: 5 })
        // A second Ctrl+C ends the process without closing any scope.
        process.once("exit", remove)
        return { parent, remove }
      }).pipe(Effect.mapError(cannotCopy)),
      ({ remove }) =>
        Effect.sync(() => {
          remove()
          process.off("exit", remove)
        })
    )
    if (isWithin(root, parent)) return yield* cannotCopy({ error: "that folder is inside the repository." })
    const copy = join(parent, basename(root))
    yield* Effect.mapError(
      copyTree(root, copy, (path) => leftOut.test(path)),
      cannotCopy
    )
    const above = packagesAbove(root)
    if (above) symlinkSync(above, join(parent, "node_modules"), "junction")
    yield* copyRepository(root, copy)
    return copy
  })

/** Commits what the copy holds, so that a fault is the only change since `HEAD`. */
export const commitCopy = (copy: string) =>
  Effect.gen(function* () {
    const { tree, ignored } = yield* readSnapshot(copy)
    const paths = Object.keys(tree.dirty).filter((path) => !ignored.has(path))
    if (paths.length === 0) return
    const listed = paths.map((path) => `${path.replace(/\/$/, "")}\0`).join("")
    yield* git(copy, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], listed)
    const author = ["-c", "user.name=Vera", "-c", "user.email=vera@localhost"]
    yield* git(copy, [...author, "commit", "--no-gpg-sign", "--allow-empty", "--message=Audit"])
  })
