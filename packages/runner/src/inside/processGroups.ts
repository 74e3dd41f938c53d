import childProcess, { type ChildProcess, type SpawnOptions } from "node:child_process"
import type { Link } from "../channel/Link.ts"
import { around } from "./onAssign.ts"

/** Kills a process that leads its own group, with all that it started. */
export const killGroup = (pid: number, signal: NodeJS.Signals = "SIGKILL"): void => {
  if (process.platform === "win32") return void childProcess.spawnSync("taskkill", ["/pid", `${pid}`, "/T", "/F"])
  try {
    process.kill(-pid, signal)
  } catch {
    // The group is gone already.
  }
}

export const reportGroup = (link: Link, child: ChildProcess): void => {
  const { pid } = child
  if (!pid) return
  link.send({ type: "group", pid, isAlive: true })
  child.once("close", () => link.send({ type: "group", pid, isAlive: false }))
}

/** Tells Vera of the browsers and web servers that Playwright starts, which nothing stops if Playwright is killed. */
export const reportGroups = (link: Link): void =>
  around<[string, unknown, SpawnOptions | undefined], ChildProcess>(childProcess, "spawn", (spawn, args) => {
    const child = spawn(...args)
    // A daemon that the user's own code detaches is meant to live on.
    if (args[2]?.detached && /playwright-core/.test(new Error().stack ?? "")) reportGroup(link, child)
    return child
  })
