import { spawn } from "node:child_process"
import { once } from "node:events"

/**
 * Does `work` while holding the lock of a shared machine, so that waiting for it is never timed. `turn` is a command
 * that runs its arguments under that lock, such as `flock cpu.lock`; without one, the work starts at once.
 */
export const takeTurn = async ({ turn }, work) => {
  if (!turn) return work()
  const [command, ...args] = turn.split(" ")
  const hold = [process.execPath, "-e", "console.log(); process.stdin.resume()"]
  const holder = spawn(command, [...args, ...hold], { stdio: ["pipe", "pipe", "inherit"] })
  const closed = once(holder, "close")
  const isHeld = await Promise.race([once(holder.stdout, "data").then(() => true), closed.then(() => false)])
  if (!isHeld) throw new Error(`"${turn}" did not run its arguments.`)
  try {
    return await work()
  } finally {
    holder.stdin.end()
    await closed
  }
}
