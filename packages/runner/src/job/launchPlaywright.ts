import { spawn } from "node:child_process"
import { writeFile } from "node:fs/promises"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { playwrightCli } from "@vera/catalog"
import type { Job } from "@vera/core"
import * as Effect from "effect/Effect"
import type { Listener } from "../channel/listen.ts"
import type { Role } from "../channel/Message.ts"
import { killGroup } from "../inside/processGroups.ts"
import type { Secrets } from "../secrets/Secrets.ts"
import { toSelection } from "./toSelection.ts"

export interface Ending {
  readonly code: number | null
  readonly signal: NodeJS.Signals | null
  /** The last of what Playwright printed, masked. */
  readonly output: string
}

const outputTailLength = 20_000
/** Longer than the runner gives its own teardown. */
const stopTimeoutMs = 6000
const drainTimeoutMs = 500

const preloadPath = () => createRequire(import.meta.url).resolve("@vera/runner/preload")

/** The variables that make a Node process, and all that it starts, report to `listener`. */
export const preloadEnv = (job: Job, listener: Listener, role: Role): NodeJS.ProcessEnv => {
  const env = { ...process.env, ...job.environment.variables }
  return {
    ...env,
    NODE_OPTIONS: `--require ${JSON.stringify(preloadPath())} ${env.NODE_OPTIONS ?? ""}`.trim(),
    VERA_ROLE: role,
    VERA_ROOT: job.root,
    VERA_FOLDER: listener.folder,
    VERA_SOCKET: listener.address
  }
}

/** Starts the user's Playwright, and gives the promise of its end. Closing the scope stops it. */
export const launchPlaywright = (job: Job, listener: Listener, secrets: Secrets) =>
  Effect.gen(function* () {
    const cli = yield* playwrightCli(job.root, job.suite.config)
    const config = join(job.root, job.suite.config)
    const selection = job.tests && join(listener.folder, "selection.json")
    if (selection) yield* Effect.promise(() => writeFile(selection, JSON.stringify(toSelection(job))))
    const args = [cli, "test", `--config=${config}`, ...(selection ? ["--pass-with-no-tests"] : []), ...job.args]
    const env = {
      ...preloadEnv(job, listener, "runner"),
      PW_TEST_REPORTER: preloadPath(),
      PW_TEST_HTML_REPORT_OPEN: "never",
      PLAYWRIGHT_HTML_OPEN: "never",
      VERA_PLAYWRIGHT_CLI: cli,
      VERA_BASE_URL: job.environment.baseUrl,
      VERA_SELECTION: selection
    }

    const start = () => {
      // In a group of its own, Playwright hears of Ctrl+C once, from Vera, and its workers can be killed with it.
      const detached = process.platform !== "win32"
      const child = spawn(process.execPath, args, {
        cwd: dirname(config),
        env,
        detached,
        stdio: ["ignore", "pipe", "pipe"]
      })
      let output = ""
      const streams = [child.stdout, child.stderr].map((stream) => {
        const masked = secrets.maskStream((text) => {
          output = (output + text).slice(-outputTailLength)
          job.onOutput(text)
        })
        stream.on("data", masked.write)
        return masked
      })
      const closed = new Promise((resume) => child.once("close", resume))
      const exited = new Promise((resume) => child.once("exit", resume).once("error", resume))
      // Something that Playwright left behind may hold its pipes open.
      const ending = exited.then(async (): Promise<Ending> => {
        await Promise.race([closed, sleep(drainTimeoutMs, undefined, { ref: false })])
        // Its last messages are in the socket by now, and are read before the next turn of the event loop.
        await new Promise(setImmediate)
        for (const stream of streams) stream.end()
        for (const stream of [child.stdout, child.stderr]) stream.destroy()
        return { code: child.exitCode, signal: child.signalCode, output }
      })
      return { child, ending }
    }

    const { ending } = yield* Effect.acquireRelease(Effect.sync(start), ({ child, ending }) =>
      Effect.promise(async () => {
        if (child.exitCode !== null || !child.pid) return
        listener.broadcast({ type: "interrupt" })
        await Promise.race([ending, sleep(stopTimeoutMs, undefined, { ref: false })])
        killGroup(child.pid)
      })
    )
    return { ending }
  })
