import { existsSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { fail } from "../render/fail.ts"

/** The viewer of the Playwright that made the trace, served to the user's own browser: it needs none of Playwright's. */
export const showTrace = (file: string, { port }: { readonly port: number }) => {
  if (!existsSync(file)) return fail(false, { code: "usage", exitCode: 1, exitReason: `There is no file ${file}.` })
  const require = createRequire(import.meta.url)
  const cli = join(dirname(require.resolve("playwright-core/package.json")), "cli.js")
  // In a child process, the viewer would outlive this one when that is killed.
  process.argv = [process.execPath, cli, "show-trace", "--host=127.0.0.1", `--port=${port}`, "--", file]
  require(cli)
}
