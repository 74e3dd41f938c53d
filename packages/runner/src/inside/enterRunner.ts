import childProcess, { type ChildProcess, type ForkOptions } from "node:child_process"
import { readFileSync } from "node:fs"
import { recordBrowsers } from "../browser/recordBrowsers.ts"
import { Link } from "../channel/Link.ts"
import type { Role } from "../channel/Message.ts"
import { SpareServer } from "../startup/SpareServer.ts"
import { SpareWorker } from "../startup/SpareWorker.ts"
import type { Startup } from "../startup/Startup.ts"
import { Owners } from "./Owners.ts"
import { around, onAssign } from "./onAssign.ts"
import { onConfig } from "./onConfig.ts"
import { warmUp } from "./playwrightModules.ts"
import { killGroup, reportGroups } from "./processGroups.ts"
import { applySelection, type Selection } from "./selection.ts"
import { watchOwnTraffic } from "./traffic.ts"
import { VeraReporter } from "./VeraReporter.ts"
import { watchReads } from "./watchReads.ts"

const exitGraceMs = 5000
const pollMs = 20

const roleOfFork = (entry: string): Role | undefined => {
  if (/playwright.*[\\/]lib[\\/](common[\\/]process|worker[\\/]workerProcessEntry)\.js$/.test(entry)) return "worker"
  // Older versions start themselves again with a loader when the config is an ES module.
  return /playwright.*[\\/](cli|program)(\.js)?$/.test(entry) ? "runner" : undefined
}

/** Playwright backs off to a second between its looks at a starting web server. Returns the way to undo this. */
const pollWebServersEagerly = () => {
  const original = globalThis.setTimeout
  around<[() => void, number], unknown>(globalThis, "setTimeout", (setTimeout, args) => {
    const isPoll = args[1] >= 100 && args[1] <= 1000 && /at waitFor\d* .*playwright/.test(new Error().stack ?? "")
    return isPoll ? setTimeout(args[0], pollMs) : setTimeout(...args)
  })
  const patched = globalThis.setTimeout
  return () => {
    if (globalThis.setTimeout === patched) globalThis.setTimeout = original
  }
}

/** Stops as Ctrl+C would, so that teardown runs, and by force if that takes too long. */
const stopOnce = (hasRestarted: () => boolean) => {
  let isStopping = false
  return () => {
    if (isStopping) return
    isStopping = true
    // Vera may be gone, and the pipes with it.
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})
    // Listeners run in order: Playwright's kill its web servers, then this one any worker that is stuck.
    const force = () => process.once("exit", () => killGroup(process.pid)).exit(130)
    setTimeout(force, exitGraceMs).unref()
    if (process.listenerCount("SIGINT") > 0) process.emit("SIGINT")
    else if (!hasRestarted()) force()
  }
}

/** Blocks until Vera gives the word or is gone. The pipe is its own, as Playwright makes standard input non-blocking. */
const awaitJob = () => {
  if (readFileSync(3, "utf8") === "") process.exit(130)
}

/** Steers Playwright's main process, and records its global set-up. */
export const enterRunner = (address: string, root: string): void => {
  const { VERA_START: start, VERA_STARTUP: known = "{}", VERA_SELECTION: selectionFile = "" } = process.env
  delete process.env.VERA_START
  const { loaderOptions, server, browser }: Startup = JSON.parse(known)
  let hasRestarted = false
  let isSettingUp = false
  let stopPolling = () => {}
  const link = new Link(
    address,
    stopOnce(() => hasRestarted)
  )
  const owners = new Owners()
  const spareWorkers = Array.from(
    { length: start === "standby" ? Number(process.env.VERA_SPARE_WORKERS) : 1 },
    () => new SpareWorker()
  )

  around<[string, ...Array<ForkOptions | Array<string>>], ChildProcess>(childProcess, "fork", (fork, args) => {
    const role = roleOfFork(`${args[0]}`)
    const options = args.at(-1)
    if (!role || typeof options !== "object" || Array.isArray(options)) return fork(...args)
    options.env = { ...(options.env ?? process.env), VERA_ROLE: role }
    if (role === "worker")
      return (
        spareWorkers.reduce<ChildProcess | undefined>((taken, it) => taken ?? it.take(args[0], options), undefined) ??
        fork(...args)
      )
    hasRestarted = true
    const added = options.env.NODE_OPTIONS?.slice(process.env.NODE_OPTIONS?.length)
    options.env.VERA_STARTUP = JSON.stringify({ loaderOptions: added || undefined } satisfies Startup)
    return fork(...args)
  })
  reportGroups(link)
  const wrapLaunchers = recordBrowsers({ link, owners, root })
  const spareServer = new SpareServer(link, server, loaderOptions)
  if (start === "standby") {
    for (const worker of spareWorkers) worker.start(browser)
    warmUp("./lib/runner/index.js", "./lib/runner/runner.js")
  }
  if (start) awaitJob()

  const selection: Selection | null = JSON.parse(readFileSync(selectionFile, "utf8"))
  const order = selection && applySelection(root, selection)
  // A runner that was started again has these already.
  if (selection && start) process.argv.splice(3, 0, ...selection.fileFilters, "--pass-with-no-tests")

  onConfig(({ baseUrls, webServers, webServerUrls }) => {
    spareServer.onConfig(webServers[0], webServerUrls[0])
    spareWorkers[0]?.start()
    link.send({ type: "configured", origins: [...baseUrls, ...webServerUrls].map((url) => new URL(url).origin) })
    isSettingUp = true
    stopPolling = pollWebServersEagerly()
    wrapLaunchers()
    const polls = new Set(webServerUrls.flatMap((url) => [new URL(url).href, new URL("/index.html", url).href]))
    watchOwnTraffic((url) => (isSettingUp && !polls.has(url) ? owners.shared.facts : undefined))
    // Playwright lists folders in its search for specs, and what the specs read is recorded in the workers.
    const isSearch = () => /playwright.*[\\/]lib[\\/]runner[\\/]/.test(new Error().stack?.split("\n", 8).join() ?? "")
    watchReads(root, (kind) => (isSettingUp && !(kind === "folder" && isSearch()) ? owners.shared.facts : undefined))
    onAssign<string>("_requireFile", Boolean, () => {
      isSettingUp = false
    })
  })

  VeraReporter.target = {
    link,
    root,
    onBegin: () => {
      isSettingUp = false
      stopPolling()
      order?.()
      spareServer.onBegin()
      link.send({ type: "startup", startup: { loaderOptions, server: spareServer.observed } })
      owners.collect([], (facts) => link.send({ type: "facts", facts: facts.toLists() }))
    }
  }
}
