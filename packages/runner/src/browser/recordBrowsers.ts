import childProcess, { type ChildProcess } from "node:child_process"
import { existsSync } from "node:fs"
import type { Browser, BrowserContext, LaunchOptions } from "@playwright/test"
import type { OriginHeaders } from "@vera/core/plain"
import { Facts } from "../channel/Facts.ts"
import type { Link } from "../channel/Link.ts"
import { addOwnHeaders } from "../inside/addOwnHeaders.ts"
import type { Owners } from "../inside/Owners.ts"
import { around } from "../inside/onAssign.ts"
import { requireInPlaywright } from "../inside/playwrightModules.ts"
import { noteRead } from "../inside/watchReads.ts"
import { BrowserRecorder, type BrowserSetting } from "./BrowserRecorder.ts"
import { CdpTap } from "./CdpTap.ts"
import { countedFeatures, withFeatures } from "./chromiumFeatures.ts"
import { chromiumAdvice, findChromium } from "./findChromium.ts"
import { HeaderInjector } from "./HeaderInjector.ts"
import { Scripts } from "./Scripts.ts"
import { watchUntapped } from "./watchUntapped.ts"

type Playwright = typeof import("@playwright/test")

/** The options of the `use` block sit on the browser type or, in newer versions, on the Playwright object. */
interface Defaults {
  readonly _defaultLaunchOptions?: LaunchOptions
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

const noteUntapped = (owners: Owners, name: string, opened: Browser | BrowserContext) => {
  const watch = (context: BrowserContext) => {
    const facts = new Facts()
    watchUntapped(context, facts, name)
    return context.on("close", owners.adopt({ facts, settle: async () => {} }))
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
  const setting: BrowserSetting = {
    scripts: new Scripts(link),
    adopt: (context) => owners.adopt(context),
    onUpload: (path) => noteRead(owners.current.facts, root, path)
  }
  const recorders: Array<BrowserRecorder> = []
  const headers: OriginHeaders | undefined = JSON.parse(process.env.VERA_HEADERS ?? "null") ?? undefined
  if (headers) addOwnHeaders(headers)

  around<[string, ReadonlyArray<string>, unknown], ChildProcess>(childProcess, "spawn", (spawn, given) => {
    const [command, args, options] = given
    if (!Array.isArray(args) || !args.includes("--remote-debugging-pipe")) return spawn(...given)
    const child = spawn(command, withFeatures(args, "disable", countedFeatures), options)
    if (!child.pid) return child
    const tap = new CdpTap(child)
    recorders.push(new BrowserRecorder(tap, setting))
    if (headers) void new HeaderInjector(tap).use(headers)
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
            owners.collected().then(() => recorder.reuse(() => create(...options)))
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
