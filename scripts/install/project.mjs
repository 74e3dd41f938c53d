import { execFileSync, spawnSync } from "node:child_process"
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"

/** A folder outside the checkout, with nothing of the checkout on its PATH. */
export const project = (root) => {
  const outside = (path) => !path.includes("node_modules")
  const env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|VERA_(?!BROWSER))/.test(name))
    ),
    PATH: [join(root, "node_modules/.bin"), ...process.env.PATH.split(":").filter(outside)].join(":"),
    VERA_HOME: join(root, "../home")
  }
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content))
    }
  }
  /** Gives the command's stdout, and throws unless it exits as expected. */
  const run = (command, args, exitCode = 0) => {
    const { status, stdout, stderr, error } = spawnSync(command, args, { cwd: root, env, encoding: "utf8" })
    if (status !== exitCode)
      throw error ?? new Error(`${command} ${args.join(" ")}: exit ${status}\n${stdout}\n${stderr}`)
    return stdout
  }
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: root })
  return { root, env, write, run, git }
}
