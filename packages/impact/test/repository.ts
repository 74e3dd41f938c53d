import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { onTestFinished } from "vitest"

/** A real git repository with one commit on main, removed when the test ends. */
export const repository = (files = {}) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "vera tëst ")))
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
  const git = (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false", ...args],
      {
        cwd: root,
        stdio: "pipe"
      }
    )
      .toString()
      .trim()
  /** `null` deletes a file. */
  const write = (contents) => {
    for (const [path, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      if (content === null) rmSync(join(root, path))
      else
        writeFileSync(
          join(root, path),
          typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2)
        )
    }
  }
  const read = (path) => readFileSync(join(root, path), "utf8")
  const edit = (path, from, to) => {
    if (!read(path).includes(from)) throw new Error(`${path} does not hold ${from}`)
    write({ [path]: read(path).replace(from, () => to) })
  }
  const commit = () => {
    git("add", "-A")
    git("commit", "-q", "--allow-empty", "-m", "Change")
    return git("rev-parse", "HEAD")
  }
  const reset = () => {
    git("reset", "-q", "--hard")
    git("clean", "-qfd")
  }
  git("init", "-q", "-b", "main")
  write(files)
  commit()
  return { root, git, write, read, edit, commit, reset }
}
