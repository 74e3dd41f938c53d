import childProcess, { type ChildProcess } from "node:child_process"
import { existsSync } from "node:fs"
import type { Browser, BrowserContext, LaunchOptions } from "@playwright/test"
import { Facts, pageChannels } from "../channel/Facts.ts"
import type { Link } from "../channel/Link.ts"
import type { Owners } from "../inside/Owners.ts"
import { around } from "../inside/onAssign.ts"
import { requireInPlaywright } from "../inside/playwrightModules.ts"
import { noteRequest, noteResponse } from "../inside/traffic.ts"
import { BrowserRecorder } from "./BrowserRecorder.ts"
import { chromiumAdvice, findChromium } from "./findChromium.ts"
import { Scripts } from "./Scripts.ts"

type Playwright = typeof import("@playwright/test")

/** The options of the `use` block sit on the browser type or, in newer versions, on the Playwright object. */
interface Defaults {
  readonly _defaultLaunchOptions?: LaunchOptions
}

/** With these on, V8's counts vanish at every navigation; without, only when the page changes process. */
const disabledFeatures = "RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance"

/** Chromium reads only the last such flag. */
const withoutFeatures = (args: ReadonlyArray<string>) => {
  const last = args.findLastIndex((arg) => arg.startsWith("--disable-features="))
  return last < 0
    ? [`--disable-features=${disabledFeatures}`, ...args]
    : args.with(last, `${args[last]},${disabledFeatures}`)
}

/** Launches the user's own choice of Chromium where that exists, and the one that Vera finds otherwise. */
const launchFound = async <A>(
  playwright: Playwright,
  given: LaunchOptions | undefined,
  launch: (options: LaunchOptions | undefined) => Promise<A>
) => {
  const defaults = [playwright, playwright.chromium].map((it) => (it as Defaults)._defaultLaunchOptions)
  const { executablePath, channel, headless = true }: LaunchOptions = Object.assign({}, ...defaults, given)
  if (executablePath && existsSync(executablePath)) return launch(given)
  if (channel && !executablePath) {
    try {
      return await launch(given)
    } catch (error) {
      if (!/is not found|doesn't exist|not installed/.test(`${error}`)) throw error
    }
  }
  const isHeadless = headless && !process.env.PWDEBUG
  const found = findChromium({ isHeadless, playwrightPath: playwright.chromium.executablePath() })
  if (!found) throw Object.assign(new Error(chromiumAdvice()), { stack: undefined })
  return launch({ ...given, channel: undefined, executablePath: found.path })
}

/** Of a browser that Vera cannot tap, the responses alone are known. */
const noteUntapped = (owners: Owners, name: string, opened: Browser | BrowserContext) => {
  const adopt = () => {
    const facts = new Facts()
    facts.addGap(pageChannels, { kind: "other-browser", subject: name })
    return { facts, release: owners.adopt({ facts, settle: async () => {} }) }
  }
  const watch = (context: BrowserContext) => {
    const { facts, release } = adopt()
    context.on("request", (request) => noteRequest(facts, request.method(), request.url()))
    context.on("response", (response) => noteResponse(facts, { url: response.url(), headers: response.headers() }))
    return context.on("close", release)
  }
  if (!("newContext" in opened)) return void watch(opened)
  opened.contexts().forEach(watch)
  for (const method of ["newContext", "_newContextForReuse"])
    around<Array<unknown>, Promise<BrowserContext>>(opened, method, (create, args) => create(...args).then(watch))
}

/**
 * Records every browser that this process launches. Call it before Playwright loads, as older versions copy `spawn`,
 * and call what it returns once Playwright has loaded.
 */
export const recordBrowsers = ({ link, owners, root }: { link: Link; owners: Owners; root: string }) => {
  const scripts = new Scripts(link)
  const recorders: Array<BrowserRecorder> = []

  around<[string, ReadonlyArray<string>, unknown], ChildProcess>(childProcess, "spawn", (spawn, given) => {
    const [command, args, options] = given
    if (!Array.isArray(args) || !args.includes("--remote-debugging-pipe")) return spawn(...given)
    const child = spawn(command, withoutFeatures(args), options)
    if (child.pid) recorders.push(new BrowserRecorder(child, { root, owners, scripts }))
    return child
  })
  return () => wrapLaunchers(requireInPlaywright("playwright-core"), owners, recorders)
}

const wrapLaunchers = (playwright: Playwright, owners: Owners, recorders: ReadonlyArray<BrowserRecorder>) => {
  for (const [method, at] of Object.entries({ launch: 0, launchPersistentContext: 1, launchServer: 0 }))
    around<Array<unknown>, Promise<unknown>>(playwright.chromium, method, (launch, args) =>
      launchFound(playwright, args[at] as LaunchOptions, (options) => launch(...args.slice(0, at), options))
    )

  for (const type of [playwright.chromium, playwright.firefox, playwright.webkit])
    for (const method of ["launch", "launchPersistentContext", "connect", "connectOverCDP"])
      around<Array<unknown>, Promise<Browser | BrowserContext>>(type, method, async (open, args) => {
        const count = recorders.length
        const opened = await open(...args)
        const recorder = type === playwright.chromium ? recorders[count] : undefined
        if (!recorder) noteUntapped(owners, type === playwright.chromium ? "remote chromium" : type.name(), opened)
        else
          around<Array<unknown>, Promise<unknown>>(opened, "_newContextForReuse", (create, options) =>
            recorder.reuse(() => create(...options))
          )
        return opened
      })

  around<Array<unknown>, Promise<{ context: () => BrowserContext }>>(playwright._electron, "launch", (launch, args) =>
    launch(...args).then((app) => {
      noteUntapped(owners, "electron", app.context())
      return app
    })
  )
}
