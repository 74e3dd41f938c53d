import childProcess, { type ChildProcess, type SpawnOptions } from "node:child_process"
import { resolve } from "node:path"
import type { Link } from "../channel/Link.ts"
import { around } from "../inside/onAssign.ts"
import type { WebServer } from "../inside/onConfig.ts"
import { killGroup, reportGroup } from "../inside/processGroups.ts"
import type { EarlyServer } from "./Startup.ts"
import { envChanges, isRunning, setAwaited } from "./spares.ts"

const dyingMs = 200
const setByPlaywright = /^(BROWSER|FORCE_COLOR|DEBUG_COLORS|PLAYWRIGHT_TEST(_BASE_URL)?|NODE_OPTIONS)$/

/** Starts last time's web server before Playwright has loaded its config, and hands it over if that still names it. */
export class SpareServer {
  /** The first web server of this run, if the next run can start it early. */
  observed: EarlyServer | undefined
  private readonly startEnv = { ...process.env }
  private readonly early: EarlyServer | undefined
  private expected: Omit<EarlyServer, "env"> | undefined
  private child: ChildProcess | undefined

  constructor(link: Link, early: EarlyServer | undefined, loaderOptions = "") {
    this.early = early
    if (early) {
      const NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(loaderOptions, "")
      const env = { ...process.env, ...early.env, NODE_OPTIONS }
      const detached = process.platform !== "win32"
      this.child = childProcess.spawn(early.command, { cwd: early.cwd, env, shell: true, detached, windowsHide: true })
      reportGroup(
        link,
        this.child.on("error", () => {})
      )
      setAwaited(this.child, false)
      process.once("exit", () => this.discard())
    }
    around<[string, unknown, SpawnOptions | undefined], ChildProcess>(childProcess, "spawn", (spawn, args) =>
      args[0] === this.expected?.command && args[2]?.shell ? (this.take(args[2]) ?? spawn(...args)) : spawn(...args)
    )
  }

  private discard() {
    const pid = this.child && isRunning(this.child) ? this.child.pid : undefined
    if (pid) killGroup(pid)
    this.child = undefined
    return pid !== undefined
  }

  /** Later servers may need the earlier ones, so only the first is ever started early. */
  onConfig(server: WebServer | undefined, url: string | undefined): void {
    const isPlain = server && !server.env && !server.wait && !server.gracefulShutdown
    const isSameEnv = Object.keys(envChanges(this.startEnv, process.env)).every((name) => setByPlaywright.test(name))
    // Playwright runs from the config's folder.
    if (isPlain && isSameEnv && url) this.expected = { command: server.command, cwd: resolve(server.cwd ?? "."), url }
    const { early, expected } = this
    if (!server || !early || early.command !== expected?.command || early.cwd !== expected.cwd || early.url !== url) {
      // Playwright looks at the address next, and must not find the dying spare there.
      if (this.discard()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, dyingMs)
      return
    }
    // Vera saw the address free, so whatever answers there is the spare.
    server.reuseExistingServer = true
    this.observed = early
  }

  private take({ env = process.env }: SpawnOptions): ChildProcess | undefined {
    const added = Object.entries(envChanges(this.startEnv, env)).flatMap(([name, value]) =>
      value !== null && name !== "NODE_OPTIONS" && setByPlaywright.test(name) ? [[name, value]] : []
    )
    if (this.expected) this.observed = { ...this.expected, env: Object.fromEntries(added) }
    const { child } = this
    this.child = undefined
    if (!child || !isRunning(child)) return undefined
    setAwaited(child, true)
    return child
  }

  /** Nobody reads the output of a spare that was up before Playwright looked, and a full pipe would stall it. */
  onBegin(): void {
    this.child?.stdout?.resume()
    this.child?.stderr?.pipe(process.stderr)
  }
}
