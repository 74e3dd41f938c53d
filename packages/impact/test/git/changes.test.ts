import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { expect, it, vi } from "vitest"
import { check } from "../../src/index.ts"
import { recorded } from "../recorded.ts"
import { repository } from "../repository.ts"

const changesOf = async (repo, options) =>
  (await repo.check(options)).changes.map(({ status, path }) => `${status} ${path}`)

it("the diff is the base range with staged, unstaged and untracked files", async () => {
  const repo = await recorded(
    { "a.md": "a", "b.md": "b", "c.md": "c", "d.md": "d", "e.md": "e", ".gitignore": "dist\n" },
    { one: {} }
  )
  repo.git("checkout", "-qb", "feature")
  repo.write({ "a.md": "committed" })
  repo.commit()
  repo.git("checkout", "-q", "main")
  repo.write({ "main.md": "not this branch's" })
  const tip = repo.commit()
  repo.git("checkout", "-q", "feature")
  repo.write({ "b.md": "staged" })
  repo.git("add", "b.md")
  repo.git("mv", "d.md", "moved.md")
  repo.write({
    "c.md": "unstaged",
    "e.md": null,
    'new dir/ü "x".md': "untracked",
    "dist/out.js": "1",
    "test-results/a.json": "1",
    "#c.md#": "1"
  })
  symlinkSync("new dir", join(repo.root, "link.md"))
  expect(await changesOf(repo, { cwd: join(repo.root, "new dir") })).toEqual([
    ...["modified a.md", "modified b.md", "modified c.md", "deleted e.md"],
    ...["added link.md", "renamed moved.md", 'added new dir/ü "x".md']
  ])
  expect((await repo.check()).base).toEqual({ ref: "main", commit: repo.git("rev-parse", `${tip}^`) })
  expect(await changesOf(repo, { base: "HEAD" })).not.toContain("modified a.md")
})

it("Vera's own reports and maps are no change, unless an app or a test may read them", async () => {
  const repo = await recorded(
    {
      "src/status.js": 'export const status = () => fetch("/status.json")',
      "locales/en.json": {},
      ".github/workflows/ci.yml": "run: vera-agent check --json > check.json"
    },
    { one: {} }
  )
  const report = { exitCode: 0, exitReason: "Fine." }
  const junit = (name) => `<?xml version="1.0"?>\n<testsuites name="${name}"/>`
  repo.write({ "check.json": report, "shards/2.json": "", "out/junit.xml": junit("Vera"), "main.vera-map": "x" })
  expect(await changesOf(repo)).toEqual([])
  const kept = {
    "data.json": { exitCode: "none" },
    "fixtures/run.json": report,
    "locales/fr.json": "",
    "other.xml": junit("jest"),
    "public/run.xml": junit("Vera"),
    "status.json": report
  }
  repo.write(kept)
  expect(await changesOf(repo)).toEqual(Object.keys(kept).map((path) => `added ${path}`))
})

it("a git hook that runs in a subfolder sees the whole repository", async () => {
  const repo = await recorded({ "web/a.md": "a", "b.md": "b" }, { one: {} })
  repo.write({ "b.md": "edited" })
  vi.stubEnv("GIT_DIR", join(repo.root, ".git"))
  expect(await changesOf(repo, { cwd: join(repo.root, "web") }).finally(vi.unstubAllEnvs)).toEqual(["modified b.md"])
})

it("a change inside a submodule selects every test", async () => {
  const library = repository({ "index.js": "1" })
  const repo = await recorded({}, { one: {} })
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "library")
  repo.commit()
  await repo.record()
  expect(await repo.selected()).toEqual([])
  repo.write({ "library/index.js": "2" })
  expect(await repo.check()).toMatchObject({
    changes: [{ path: "library", effect: "blind" }],
    tests: [{ name: "one" }]
  })
})

it("a base that cannot be resolved is exit 1, with the fix", async () => {
  const repo = await recorded({}, { one: {} })
  for (const base of ["nope", "--output=x"])
    await expect(repo.check({ base })).rejects.toMatchObject({
      code: "base_not_found",
      exitCode: 1,
      message: expect.stringContaining("such as main")
    })
  repo.git("checkout", "-qb", "feature")
  repo.commit()
  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, "clone")
  const cwd = join(repo.root, "clone")
  const error = await repo.check({ cwd, base: "origin/main" }).catch((it) => it)
  expect(error).toMatchObject({ code: "shallow_clone", exitCode: 1 })
  repo.git("-C", cwd, .../Run: git (.*)/.exec(error.message)[1].split(" "))
  expect((await repo.check({ cwd, base: "origin/main" })).base.ref).toBe("origin/main")
})

it("needs a repository, a commit and tests", async () => {
  const repo = repository()
  await expect(check({ cwd: repo.root })).rejects.toMatchObject({ code: "no_tests", exitCode: 2 })
  repo.git("checkout", "-q", "--orphan", "empty")
  await expect(check({ cwd: repo.root })).rejects.toMatchObject({ code: "no_commits", exitCode: 1 })
  repo.write({ ".git/HEAD": null })
  await expect(check({ cwd: repo.root })).rejects.toMatchObject({ code: "not_a_repository", exitCode: 1 })
})

it("sees edits that git was told to overlook, and no deletion in a sparse checkout", async () => {
  const repo = await recorded({ "a.md": "a", "b.md": "b", "c.md": "c", "d.md": "d", "e.md": "e" }, { one: {} })
  repo.git("update-index", "--assume-unchanged", "a.md", "b.md")
  repo.git("update-index", "--skip-worktree", "c.md", "d.md", "e.md")
  repo.write({ "a.md": "edited", "b.md": null, "c.md": "edited too", "d.md": null })
  expect(await changesOf(repo)).toEqual(["modified a.md", "deleted b.md", "modified c.md"])
})
