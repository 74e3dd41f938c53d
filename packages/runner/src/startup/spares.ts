import type { ChildProcess } from "node:child_process"
import type { Socket } from "node:net"

/** The variables that `after` sets differently, with `null` for those that it lacks. */
export const envChanges = (before: NodeJS.ProcessEnv, after: NodeJS.ProcessEnv): Record<string, string | null> =>
  Object.fromEntries(
    Object.keys({ ...before, ...after }).flatMap((name) =>
      before[name] === after[name] ? [] : [[name, after[name] ?? null]]
    )
  )

export const isRunning = (child: ChildProcess): boolean =>
  child.pid !== undefined && child.exitCode === null && child.signalCode === null

/** A process that Playwright has not asked for must not keep it from exiting. */
export const setAwaited = (child: ChildProcess, isAwaited: boolean): void => {
  for (const handle of [child, child.channel, ...(child.stdio as Array<Socket | null>)])
    handle?.[isAwaited ? "ref" : "unref"]()
}
