import childProcess, { type ChildProcess, type SpawnOptions } from "node:child_process"
import { join } from "node:path"
import type { Link } from "../channel/Link.ts"
import { around } from "../inside/onAssign.ts"
import { killGroup, reportGroup } from "../inside/processGroups.ts"
import type { EarlyBrowser } from "./Startup.ts"
import { envChanges, isRunning, setAwaited } from "./spares.ts"

const profileFlag = "--user-data-dir="
const setByPlaywright = /^(TEST_(WORKER|PARALLEL)_INDEX$|PW_|PLAYWRIGHT_|VERA_)/

/** A launch that can be made ahead of time: it shows no window, has a throwaway profile and reads no file of the user's. */
const repeatable = (command: string, given: unknown): EarlyBrowser | undefined => {
  const all: ReadonlyArray<string> = Array.isArray(given) ? given : []
  const args = all.filter((arg) => !(arg.startsWith(profileFlag) && /playwright_chromiumdev_profile-\w+$/.test(arg)))
  const isHidden = args.includes("--no-startup-window") && args.some((arg) => arg.startsWith("--headless"))
  const isPlain = args.includes("--remote-debugging-pipe") && args.every((arg) => !/[\\/]|=.*\.\w{2,4}$/.test(arg))
  return isHidden && isPlain && args.length < all.length ? { command, args } : undefined
}

/** Starts last time's Chromium in a waiting worker, and hands it over if Playwright asks for the very same. */
export class SpareBrowser {
  private spare: { child: ChildProcess; launch: string; env: NodeJS.ProcessEnv } | undefined
  private readonly spawn = childProcess.spawn

  constructor(private readonly link: Link) {
    around<[string, unknown, SpawnOptions | undefined], ChildProcess>(childProcess, "spawn", (spawn, args) => {
      const browser = repeatable(args[0], args[1])
      if (browser) link.send({ type: "launched", browser })
      return (browser && this.take(browser, args[2])) ?? spawn(...args)
    })
  }

  /** `folder` outlives the browser, and is removed after it. */
  start({ command, args }: EarlyBrowser, folder: string): void {
    const env = { ...process.env }
    const child = this.spawn(command, [...args, profileFlag + join(folder, `profile-${process.pid}`)], {
      env,
      detached: process.platform !== "win32",
      windowsHide: true,
      stdio: ["ignore", "pipe", "pipe", "pipe", "pipe"]
    }).on("error", () => {})
    if (!child.pid) return
    reportGroup(this.link, child)
    setAwaited(child, false)
    this.spare = { child, launch: JSON.stringify({ command, args }), env }
  }

  private take(wanted: EarlyBrowser, { env = process.env }: SpawnOptions = {}): ChildProcess | undefined {
    const { spare } = this
    this.spare = undefined
    if (!spare?.child.pid || !isRunning(spare.child)) return undefined
    const isSameEnv = Object.keys(envChanges(spare.env, env)).every((name) => setByPlaywright.test(name))
    if (!isSameEnv || spare.launch !== JSON.stringify(wanted)) return void killGroup(spare.child.pid)
    setAwaited(spare.child, true)
    return spare.child
  }
}
