import { existsSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"

const cli = () => process.env.VERA_PLAYWRIGHT_CLI ?? ""

/** The folder of the test runner's code: "playwright", or in older versions "@playwright/test" itself. */
const runnerFolder = () =>
  existsSync(join(dirname(cli()), "lib"))
    ? dirname(cli())
    : dirname(createRequire(cli()).resolve("playwright/package.json"))

export const resolveInPlaywright = (path: string): string | undefined =>
  [join(runnerFolder(), path)].find((file) => existsSync(file))

export const requireInPlaywright = (name: string) => createRequire(join(runnerFolder(), "package.json"))(name)

/** Loads the larger modules that Playwright is going to need, while there is nothing else to do. */
export const warmUp = (...own: ReadonlyArray<string>): void => {
  const shared = ["./lib/index.js", "./lib/common/babelBundle.js", "./lib/transform/babelBundle.js"]
  for (const file of [...shared, ...own].map(resolveInPlaywright)) if (file) requireInPlaywright(file)
  requireInPlaywright("playwright-core")
}
