import { fileURLToPath } from "node:url"
import { run } from "./run.mjs"

export const veraBin = fileURLToPath(new URL("../../node_modules/.bin/vera-agent", import.meta.url))

/** Runs this checkout's `vera-agent` in the app. With `--json` among the arguments, `report` holds what it printed. */
export const runVera = async ({ app, playwrightArgs = [] }, args) => {
  const passed = playwrightArgs.length > 0 ? ["--", ...playwrightArgs] : []
  const result = await run(veraBin, [...args, ...passed], { cwd: app })
  return { ...result, report: args.includes("--json") ? JSON.parse(result.stdout) : undefined }
}

/** The name that `runPlaywright` gives to a test of Vera's report. */
export const testKey = ({ file, titlePath }) => [file, ...titlePath].join(" › ")
