import { type ChildProcessByStdio, spawn } from "node:child_process"
import { writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import type { Readable, Writable } from "node:stream"
import { playwrightCli } from "@vera/catalog"
import type { Secrets } from "@vera/catalog/inside"
import { type Job, originHeaders } from "@vera/core"
import * as Effect from "effect/Effect"
import type { Listener } from "../channel/listen.ts"
import { killGroup } from "../inside/processGroups.ts"
import { within } from "../inside/within.ts"
import { maskPrintedStream } from "../secrets/maskPrinted.ts"
import type { EarlyServer, Startup } from "../startup/Startup.ts"
import { isRunning } from "../startup/spares.ts"
import { startupMemo } from "../startup/startupMemo.ts"
import { preloadEnv, preloadPath } from "./preloadEnv.ts"
import { probePort } from "./probePort.ts"
import { toSelection } from "./toSelection.ts"
import { withLocalPrograms } from "./withLocalPrograms.ts"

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
const probeTimeoutMs = 200
const retryMs = 30

const isFree = ({ url }: EarlyServer) => Effect.map(probePort(url, probeTimeoutMs), (state) => state === "closed")

/**
 * Starts the user's Playwright, which waits for `begin` before it loads anything of the user's. Closing the scope
 * stops it. On standby, it uses the wait to load its own code and a worker's.
 */
export const launchPlaywright = (setting: Job, listener: Listener, secrets: Secrets, isStandby: boolean) =>
  Effect.gen(function* () {
    const cli = yield* playwrightCli(setting.root, setting.suite.config)
    const config = join(setting.root, setting.suite.config)
    const selection = join(listener.folder, "selection.json")
    const trial = setting.trial && join(listener.folder, "trial.json")
    const texts = Array.from(setting.trial ?? [], ([path, text]) => [join(setting.root, path), text])
    if (trial) writeFileSync(trial, JSON.stringify(Object.fromEntries(texts)))
    const args = [cli, "test", `--config=${config}`, ...setting.args]
    const memo = startupMemo(setting, cli)
    let known = memo.read()
    const { loaderOptions, browser } = known
    const server = setting.environment.webServer === false ? undefined : known.server
    // The environment's own command may serve the same address.
    let isEarly = server && !setting.environment.start && (yield* isFree(server))
    // The server of the job before was killed a moment ago, and may still hold its port.
    for (let tries = 0; server && isStandby && !setting.environment.start && !isEarly && tries < 10; tries++)
      isEarly = yield* Effect.delay(isFree(server), retryMs)
    const base = withLocalPrograms(preloadEnv(setting, listener, "runner"), dirname(config))
    const env = {
      ...base,
      ...(loaderOptions && { NODE_OPTIONS: `${base.NODE_OPTIONS}${loaderOptions}`, PW_TS_ESM_ON: "1" }),
      PW_TEST_REPORTER: preloadPath(),
      PW_TEST_HTML_REPORT_OPEN: "never",
      PLAYWRIGHT_HTML_OPEN: "never",
      VERA_PLAYWRIGHT_CLI: cli,
      VERA_BASE_URL: setting.environment.baseUrl,
      VERA_SERVED_URL: setting.environment.start && setting.environment.baseUrl,
      VERA_NO_WEB_SERVER: setting.environment.webServer === false ? "1" : undefined,
      VERA_HEADERS: JSON.stringify(originHeaders(setting.environment, base)),
      VERA_SELECTION: selection,
      VERA_TRIAL: trial,
      VERA_START: isStandby ? "standby" : "now",
      VERA_STARTUP: JSON.stringify({ loaderOptions, server: isEarly ? server : undefined, browser } satisfies Startup),
      // A setup project and those that follow it never share a worker.
      VERA_SPARE_WORKERS: setting.suite.projects.some((it) => it.dependencies.length > 0) ? "2" : "1"
    }
    let onOutput: Job["onOutput"] | undefined

    const start = () => {
      // In a group of its own, Playwright hears of Ctrl+C once, from Vera, and its workers can be killed with it.
      const detached = process.platform !== "win32"
      const child = spawn(process.execPath, args, {
        cwd: dirname(config),
        env,
        detached,
        stdio: ["ignore", "pipe", "pipe", "pipe"]
      }) as ChildProcessByStdio<null, Readable, Readable>
      const gate = (child.stdio[3] as Writable).on("error", () => {})
      let output = ""
      const streams = [child.stdout, child.stderr].map((stream) => {
        const masked = maskPrintedStream(secrets, (text) => {
          output = (output + text).slice(-outputTailLength)
          onOutput?.(text)
        })
        stream.on("data", masked.write)
        return masked
      })
      const closed = new Promise((resume) => child.once("close", resume))
      const exited = new Promise((resume) => child.once("exit", resume).once("error", resume))
      // Something that Playwright left behind may hold its pipes open.
      const ending = exited.then(async (): Promise<Ending> => {
        await within(drainTimeoutMs, closed)
        // Its last messages are in the socket by now, and are read before the next turn of the event loop.
        await new Promise(setImmediate)
        for (const stream of streams) stream.end()
        for (const stream of [child.stdout, child.stderr]) stream.destroy()
        return { code: child.exitCode, signal: child.signalCode, output }
      })
      return { child, gate, ending }
    }

    const { child, gate, ending } = yield* Effect.acquireRelease(Effect.sync(start), ({ child, gate, ending }) =>
      Effect.promise(async () => {
        if (child.exitCode !== null || !child.pid) return
        gate.end()
        listener.broadcast({ type: "interrupt" })
        await within(stopTimeoutMs, ending)
        killGroup(child.pid)
      })
    )
    return {
      ending,
      isWaiting: () => isRunning(child),
      begin: (job: Job) => {
        onOutput = job.onOutput
        writeFileSync(selection, JSON.stringify(job.tests ? toSelection(job) : null))
        gate.end("begin")
      },
      remember: (startup: Startup) => {
        if (secrets.isIn(JSON.stringify(startup))) return
        known = startup.browser ? { ...known, ...startup } : { ...startup, browser: known.browser }
        memo.write(known)
      }
    }
  })
