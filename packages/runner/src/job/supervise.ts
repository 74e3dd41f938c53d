// Runs the shell command in its argument, and stops it with all that it started once its own input closes: that
// happens however Vera ends.
import { spawn } from "node:child_process"
import { killGroup } from "../inside/processGroups.ts"

const stopTimeoutMs = 2000

const child = spawn(process.argv[2] ?? "", {
  shell: true,
  detached: process.platform !== "win32",
  // Some dev servers exit when their input ends.
  stdio: ["pipe", "inherit", "inherit"],
  env: { ...process.env, NODE_OPTIONS: process.env.VERA_NODE_OPTIONS }
})
const { pid } = child
if (!pid) process.exit(1)

const finish = (code: number) => {
  killGroup(pid)
  process.exit(code)
}
let hasExited = false
let isStopping = false
child.on("exit", (code) => {
  hasExited = true
  // A command that succeeds may have put the app in the background.
  if (code !== 0 || isStopping) finish(code ?? 1)
})
process.stdin.resume().on("close", () => {
  isStopping = true
  killGroup(pid, "SIGTERM")
  setTimeout(finish, hasExited ? 0 : stopTimeoutMs, 0)
})
