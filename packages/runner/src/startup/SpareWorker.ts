import { type ChildProcess, type ForkOptions, fork } from "node:child_process"
import { resolveInPlaywright } from "../inside/playwrightModules.ts"
import type { EarlyBrowser, Startup } from "./Startup.ts"
import { envChanges, isRunning, setAwaited } from "./spares.ts"

export const envMethod = "__vera_env__"

/** Node, the system or Playwright reads these while a process starts, so they cannot be set afterwards. */
const readAtStart =
  /^(NODE_|UV_|PW|PLAYWRIGHT_(?!TEST)|DEBUG|TZ$|LANG|LC_|SSL|OPENSSL|LD_|DYLD_|XDG_|HOME$|CI$|TE?MP)|_(PROXY|COLOR)$/i

/** Starts a worker while the web server does, and hands it over when Playwright first asks for one. */
export class SpareWorker {
  private spare: { child: ChildProcess; entry: string; env: NodeJS.ProcessEnv } | undefined
  private readonly messages: Array<unknown> = []
  private readonly hold = (message: unknown) => this.messages.push(message)
  private readonly fork = fork
  private hasStarted = false

  /** With `browser`, the worker starts that too. */
  start(browser?: EarlyBrowser): void {
    if (this.hasStarted) return
    this.hasStarted = true
    const entry = ["./lib/worker/workerProcessEntry.js", "./lib/common/process.js"]
      .map(resolveInPlaywright)
      .find(Boolean)
    if (!entry) return
    const env = { ...process.env, FORCE_COLOR: "1", DEBUG_COLORS: "1", VERA_ROLE: "worker" }
    const child = this.fork(entry, {
      env: { ...env, VERA_WARM_UP: JSON.stringify({ browser } satisfies Startup) },
      stdio: ["ignore", "pipe", "pipe", "ipc"]
    })
    child.on("message", this.hold).on("error", () => {})
    setAwaited(child, false)
    this.spare = { child, entry, env }
    process.once("exit", () => this.spare?.child.kill("SIGKILL"))
  }

  /** The spare, if it is what forking `entry` with `options` would give. */
  take(entry: string, { env = process.env, stdio, execArgv }: ForkOptions): ChildProcess | undefined {
    const { spare } = this
    if (spare?.entry !== entry) return undefined
    this.spare = undefined
    const { child } = spare
    const changes = envChanges(spare.env, env)
    if (!isRunning(child) || execArgv?.length || Object.keys(changes).some((name) => readAtStart.test(name))) {
      child.kill("SIGKILL")
      return undefined
    }
    setAwaited(child, true)
    child.send({ method: envMethod, changes })
    for (const [at, stream] of [child.stdout, child.stderr].entries()) {
      if (stdio?.[at + 1] === "inherit") stream?.pipe(at === 0 ? process.stdout : process.stderr)
      else if (stdio?.[at + 1] !== "pipe") stream?.resume()
    }
    child.off("message", this.hold)
    setImmediate(() => {
      for (const message of this.messages) child.emit("message", message)
    })
    return child
  }
}
