import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join, relative, resolve } from "node:path"
import { run } from "./run.mjs"
import { testKey } from "./runVera.mjs"

/** Runs the app's own Playwright as its config stands, with nothing of Vera in it. */
export const runPlaywright = ({ app, playwrightArgs }, args = [], env = {}) =>
  run(join(app, "node_modules/.bin/playwright"), ["test", ...playwrightArgs, ...args], { cwd: app, env })

const testsIn = (suite, titles, fileOf) => [
  ...suite.specs.flatMap((spec) =>
    spec.tests
      .filter((test) => test.status !== "skipped")
      .map((test) => ({
        key: testKey({ file: fileOf(suite), titlePath: [...titles, spec.title] }),
        location: `${fileOf(spec)}:${spec.line}`,
        hasFailed: test.status === "unexpected",
        startedAtMs: Date.parse(test.results[0].startTime)
      }))
  ),
  ...(suite.suites ?? []).flatMap((inner) => testsIn(inner, [...titles, inner.title], fileOf))
]

/** Runs plain Playwright with its JSON reporter, and lists the tests that ran. */
export const playwrightResults = async (options, args = []) => {
  const folder = mkdtempSync(join(tmpdir(), "vera-bench-"))
  try {
    const file = join(folder, "results.json")
    await runPlaywright(options, ["--reporter=json", ...args], { PLAYWRIGHT_JSON_OUTPUT_NAME: file })
    const { config, suites, errors } = JSON.parse(readFileSync(file, "utf8"))
    if (errors.length > 0) throw new Error(`Playwright could not run: ${errors[0].message}`)
    const fileOf = (it) => relative(options.app, resolve(config.rootDir, it.file)).replaceAll("\\", "/")
    return suites.flatMap((suite) => testsIn(suite, [], fileOf))
  } finally {
    rmSync(folder, { recursive: true })
  }
}
