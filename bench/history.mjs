// How much of a suite would the commits of a real history have selected? Each commit's diff is judged against the
// footprints recorded at the tip, with no build. See docs/performance.md.
import { execFileSync } from "node:child_process"
import { parseArgs } from "node:util"
import { check } from "@vera/impact"

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: "string", default: "200" },
    "broad-paths": { type: "string", default: "^$" },
    "broad-packages": { type: "string", default: "^$" }
  }
})
const [cwd] = positionals
if (!cwd) throw new Error("Give the path of a clean, recorded clone. Its checkout moves while this runs.")

const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 }).trim()
const lines = (text) => text.split("\n").filter(Boolean)
if (git("status", "--porcelain")) throw new Error("The clone has uncommitted changes.")

/** Told from the diff alone, so that the split does not depend on what Vera selects. */
const isBroad = (commit) => {
  const manifest = git("diff", "-U0", `${commit}^`, commit, "--", "package.json")
  const packages = Array.from(manifest.matchAll(/^[+-]\s*"([^"]+)":/gm), (match) => match[1])
  return (
    lines(git("diff", "--name-only", `${commit}^`, commit)).some((path) => path.match(values["broad-paths"])) ||
    packages.some((name) => name.match(values["broad-packages"]))
  )
}

/** Code that the tip no longer has is in no footprint, so an edit to it can select too few tests, or too many. */
const editsLostFile = (commit) =>
  lines(git("diff", "--name-only", "--diff-filter=d", `${commit}^`, commit)).some((path) => !atTip.has(path))

const judge = async (commit) => {
  git("checkout", "--quiet", "--detach", commit)
  // Every footprint is from the tip, so staleness is left out, and so are tests that the tip no longer has.
  const report = await check({ cwd, base: `${commit}^`, onlyReached: true })
  const recorded = report.totalTests - report.footprints.missing
  if (recorded === 0) throw new Error("none of its tests is in the map")
  const selected = report.tests.filter((test) => known.has(test.id))
  const cause = selected.at(-1)?.reasons[0]
  return {
    share: selected.length / recorded,

    why: cause ? `${cause.path}: ${cause.detail}` : ""
  }
}

const tip = git("rev-parse", "--abbrev-ref", "HEAD")
const atTip = new Set(lines(git("ls-files")))
const known = new Set((await check({ cwd, files: ["package.json"] })).tests.map((test) => test.id))
const judged = []
try {
  for (const commit of lines(git("rev-list", "--first-parent", `--max-count=${values.commits}`, "HEAD"))) {
    const label = `${commit.slice(0, 8)} ${git("log", "-1", "--format=%s", commit).slice(0, 60).padEnd(60)}`
    try {
      const { share, why } = await judge(commit)
      judged.push({ share, isLost: editsLostFile(commit), isBroad: isBroad(commit) })
      console.error(
        `${label} ${judged.at(-1).isBroad ? "broad" : "     "} ${(share * 100).toFixed(0).padStart(3)}% ${why}`
      )
    } catch (error) {
      console.log(`Excluded ${label} ${error.message.split("\n")[0]}`)
    }
  }
} finally {
  git("checkout", "--quiet", tip)
}

const summary = (name, commits) => {
  const mean = commits.reduce((sum, { share }) => sum + share, 0) / commits.length
  const everything = commits.filter(({ share }) => share === 1).length
  console.log(
    `${name}: ${commits.length} commits, mean share ${(mean * 100).toFixed(1)}%, ${everything} select every test`
  )
}
summary("All", judged)
summary(
  "Without the broad ones",
  judged.filter((commit) => !commit.isBroad)
)
summary(
  "Also without those that edit a file which the tip lacks",
  judged.filter((commit) => !commit.isBroad && !commit.isLost)
)
