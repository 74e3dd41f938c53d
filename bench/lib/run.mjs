import { spawn } from "node:child_process"
import { once } from "node:events"
import { text } from "node:stream/consumers"

/** Runs a command to its end. `ms` is the wall time from before its start to its exit. */
export const run = async (command, args, { env, ...options } = {}) => {
  const startedAt = performance.now()
  const child = spawn(command, args, { ...options, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] })
  const exited = once(child, "exit").then(([code]) => ({ code, ms: performance.now() - startedAt }))
  const [exit, stdout, stderr] = await Promise.all([exited, text(child.stdout), text(child.stderr)])
  return { ...exit, stdout, stderr }
}

/** Passes on the result of a command that succeeded, and throws with the output of one that did not. */
export const succeeded = (result) => {
  if (result.code === 0) return result
  throw new Error(`A command exited with ${result.code}:\n${result.stdout.slice(-2000)}\n${result.stderr.slice(-2000)}`)
}
