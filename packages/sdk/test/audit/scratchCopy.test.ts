import { execFileSync } from "node:child_process"
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { runToPromise } from "@vera/core"
import { Effect } from "effect"
import { expect, test, vi } from "vitest"
import { repository } from "../../../impact/test/repository.ts"
import { commitCopy, scratchCopy } from "../../src/audit/scratchCopy.ts"

const inCopy = (root, use) =>
  scratchCopy(root).pipe(
    Effect.tap(commitCopy),
    Effect.tap((copy) => Effect.sync(() => use(copy))),
    Effect.scoped,
    runToPromise
  )
const link = (target, path) => {
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(target, path, "junction")
}
const statusOf = (cwd) => `${execFileSync("git", ["status", "--porcelain"], { cwd })}`

test("the copy holds edits and ignored files, its links stay inside it, and nothing reaches the original", async () => {
  const repo = repository({ ".gitignore": "node_modules\n.env\n", "packages/ui/index.js": "old", "gone.txt": "x" })
  repo.write({
    "packages/ui/index.js": "edited",
    "gone.txt": null,
    "new é.txt": "new",
    ".env": "A=1",
    "node_modules/.pnpm/lib@1/node_modules/lib/index.js": "lib",
    "node_modules/.vite/deps.json": "{}",
    "node_modules/.bin/lib": `export NODE_PATH="${join(repo.root, "node_modules")}"`
  })
  link(join(repo.root, "packages/ui"), join(repo.root, "node_modules/@app/ui"))
  link(join(".pnpm", "lib@1", "node_modules", "lib"), join(repo.root, "node_modules/lib"))
  const stateOf = () => [repo.git("status", "--porcelain"), repo.git("count-objects"), repo.git("log", "--all")]
  const before = stateOf()

  const copy = await inCopy(repo.root, (copy) => {
    const read = (path) => readFileSync(join(copy, path), "utf8")
    expect(["node_modules/@app/ui/index.js", "new é.txt", ".env"].map(read)).toEqual(["edited", "new", "A=1"])
    expect(realpathSync(join(copy, "node_modules/@app/ui"))).toBe(join(copy, "packages/ui"))
    expect(read("node_modules/.bin/lib")).toContain(join(copy, "node_modules"))
    expect(existsSync(join(copy, "node_modules/.vite"))).toBe(false)
    expect(statusOf(copy)).toBe("")
    writeFileSync(join(copy, "node_modules/lib/index.js"), "broken")
  })
  expect(repo.read("node_modules/lib/index.js")).toBe("lib")
  expect(stateOf()).toEqual(before)
  expect(existsSync(dirname(copy))).toBe(false)
})

test("a linked worktree whose node_modules is a link gets a repository and packages of its own", async () => {
  const repo = repository({ ".gitignore": "node_modules\ntrees\n", "a.txt": "main" })
  repo.write({ "node_modules/lib/index.js": "lib" })
  repo.git("worktree", "add", "-b", "feature", "trees/feature")
  const tree = join(repo.root, "trees/feature")
  link(join(repo.root, "node_modules"), join(tree, "node_modules"))
  writeFileSync(join(tree, "a.txt"), "feature")
  await inCopy(tree, (copy) => {
    expect(`${execFileSync("git", ["show", "HEAD:a.txt"], { cwd: copy })}`).toBe("feature")
    writeFileSync(join(copy, "node_modules/lib/index.js"), "broken")
  })
  expect(repo.read("node_modules/lib/index.js")).toBe("lib")
  expect(statusOf(tree)).toBe(" M a.txt\n")
})

test("under a git hook's variables it refuses, rather than commit to the original", async () => {
  const repo = repository({ "a.txt": "a" })
  repo.write({ "a.txt": "b" })
  vi.stubEnv("GIT_DIR", join(repo.root, ".git"))
  await expect(inCopy(repo.root, () => {}).finally(vi.unstubAllEnvs)).rejects.toThrow(/GIT_DIR/)
  expect(statusOf(repo.root)).toBe(" M a.txt\n")
})
