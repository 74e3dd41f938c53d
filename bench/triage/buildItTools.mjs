import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs"
import { join, relative } from "node:path"
import { run, succeeded } from "../lib/run.mjs"
import { itToolsBatches } from "./itToolsFaults.mjs"
import { plant } from "./plant.mjs"

export const itToolsEdits = itToolsBatches.flatMap(({ faults }) => faults.flatMap((fault) => fault.edits))

export const copyItTools = (source, app) => {
  rmSync(app, { recursive: true, force: true })
  cpSync(source, app, {
    recursive: true,
    filter: (path) => !/^(node_modules|dist|\.git)$/.test(relative(source, path))
  })
  symlinkSync(join(source, "node_modules"), join(app, "node_modules"))
}

/** The folder of a build that holds every fault. One that is in `work` already is used again. */
export const buildItTools = async (source, work) => {
  const [app, built] = [join(work, "it-tools-build"), join(work, "it-tools-faulty")]
  if (existsSync(built)) return built
  copyItTools(source, app)
  plant(app, itToolsEdits)
  const env = { NODE_OPTIONS: "--max_old_space_size=8192" }
  succeeded(await run(join(app, "node_modules/.bin/vite"), ["build", "--sourcemap"], { cwd: app, env }))
  renameSync(join(app, "dist"), built)
  return built
}
