import { execFile } from "node:child_process"
import { join } from "node:path"
import { promisify, stripVTControlCharacters } from "node:util"
import { test } from "vitest"
import { makeProject, workspace } from "../project.ts"

const { root } = makeProject()

test.concurrent.for([
  ["Vitest", ["vitest/vitest.mjs", "run"], /Tests +2 passed/],
  ["Playwright Test", ["@playwright/test/cli.js", "test", `--output=${join(root, "results")}`], /1 passed/]
] as const)("the example for %s passes", async ([, [cli, ...args], passed], { expect }) => {
  const command = [join(workspace, "node_modules", cli), ...args]
  const { stdout } = await promisify(execFile)(process.execPath, command, {
    cwd: join(workspace, "examples/embedding")
  })
  expect(stripVTControlCharacters(stdout)).toMatch(passed)
})
