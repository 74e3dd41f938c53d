import { execFileSync } from "node:child_process"
import { cpSync, mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { run, succeeded } from "./run.mjs"

export const git = (app, ...args) => execFileSync("git", args, { cwd: app, encoding: "utf8" }).trim()

/** Makes a folder a repository with one commit. */
export const commitAll = (root) => {
  git(root, "init", "--quiet", "--initial-branch=main")
  git(root, "add", "--all")
  git(
    root,
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "gc.auto=0",
    "commit",
    "--quiet",
    "-m",
    "Stage"
  )
}

/** Benchmarks edit the app in place. This refuses a checkout with changes to lose, and restores it on exit. */
export const borrowCheckout = (app) => {
  if (git(app, "status", "--porcelain")) throw new Error(`${app} has uncommitted changes. Use a clean clone.`)
  const commit = git(app, "rev-parse", "HEAD")
  const restore = () => git(app, "reset", "--hard", "--quiet", commit)
  process.on("exit", restore)
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130))
  return { commit, restore }
}

/** Keeps a copy of a folder that git ignores. The returned function puts it back, as does the end of the process. */
export const keepFolder = (folder) => {
  const copy = mkdtempSync(join(tmpdir(), "vera-bench-"))
  const options = { recursive: true, preserveTimestamps: true }
  cpSync(folder, copy, options)
  const restore = () => {
    rmSync(folder, { recursive: true, force: true })
    cpSync(copy, folder, options)
  }
  process.on("exit", () => {
    restore()
    rmSync(copy, { recursive: true })
  })
  return restore
}

export const buildApp = async ({ app, build }) => succeeded(await run(build, [], { cwd: app, shell: true }))
