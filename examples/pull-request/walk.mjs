// Walks a small app's git history from a branch to a red report, a fix, a green report and a release verdict.
// In GitHub Actions, the two reports are one pull request comment, edited in place.
import { execFileSync, spawnSync } from "node:child_process"
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { freePort } from "../../scripts/copyShop.mjs"

const bin = fileURLToPath(new URL("../../packages/cli/bin/vera-agent.js", import.meta.url))
const root = mkdtempSync(join(tmpdir(), "vera-walk-"))
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Till", "-c", "user.email=till@example.com", ...args], { cwd: root })
const commit = (message) => git("commit", "--quiet", "--all", "--no-verify", "--no-gpg-sign", "-m", message)
const edit = (from, to) =>
  writeFileSync(join(root, "till.js"), readFileSync(join(root, "till.js"), "utf8").replace(from, to))

const vera = (command, { into } = {}) => {
  console.log(`\n$ vera-agent ${command}${into ? ` > ${into}` : ""}`)
  const stdio = ["ignore", into ? "pipe" : "inherit", "inherit"]
  const { status, stdout } = spawnSync(process.execPath, [bin, ...command.split(" ")], { cwd: root, stdio })
  if (into) writeFileSync(join(root, into), stdout)
  console.log(`exit ${status}`)
}
const review = () => {
  vera("check --run --base main --json", { into: "check.json" })
  vera("report check.json")
}

try {
  const port = await freePort()
  const local = { baseUrl: `http://127.0.0.1:${port}`, start: `node server.mjs ${port}` }
  cpSync(new URL("app", import.meta.url), root, { recursive: true })
  writeFileSync(join(root, ".vera/config.json"), JSON.stringify({ environments: { local } }))
  writeFileSync(join(root, ".gitignore"), "check.json\n")
  git("init", "--quiet", "--initial-branch=main")
  git("add", "--all")
  commit("Open the till")
  git("tag", "v1")
  vera("test")

  git("switch", "--quiet", "--create", "percent-coupon")
  edit("Number(total.value) - 10", "Number(total.value) * 0.1")
  commit("Make the coupon a percentage")
  review()

  edit("* 0.1", "* 0.9")
  commit("Take a tenth off, not nine")
  review()

  git("switch", "--quiet", "main")
  git("merge", "--quiet", "--ff-only", "percent-coupon")
  // One test has not run at this commit, and its pass at v1 does not count.
  vera("release-check --base v1")
  vera("release-check --base v1 --run")
} finally {
  rmSync(root, { recursive: true, force: true })
}
