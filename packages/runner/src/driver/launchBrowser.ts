import type { ChildProcess } from "node:child_process"
import { randomUUID } from "node:crypto"
import { subscribe, unsubscribe } from "node:diagnostics_channel"
import { VeraError } from "@vera/core"
import { isSecretVariable } from "@vera/core/plain"
import type { Browser, BrowserType, LaunchOptions } from "playwright-core"
import { CdpTap } from "../browser/CdpTap.ts"
import { chromiumAdvice, findChromium } from "../browser/findChromium.ts"
import { around } from "../inside/onAssign.ts"
import { killGroup } from "../inside/processGroups.ts"
import { within } from "../inside/within.ts"
import { plainText } from "../job/judge.ts"
import type { BrowserName } from "./BrowserDriver.ts"
import { loadPlaywright } from "./loadPlaywright.ts"
import { tunedArguments } from "./tunedArguments.ts"

export interface LaunchSetting {
  /** By default, true. */
  readonly headless?: boolean | undefined
  /** A URL. All of a browser's traffic goes through it, that to loopback included. */
  readonly proxy?: string | undefined
  /** Asks for Chromium's sandbox. Where this user or machine cannot have one, it starts without, and this is called. */
  readonly onNoSandbox?: (() => void) | undefined
}

export interface Launched {
  readonly browser: Browser
  /** Chromium alone has one. */
  readonly tap: CdpTap | undefined
  /** Resolves when its processes are gone. */
  readonly close: () => Promise<void>
}

const closeTimeoutMs = 5000

const proxyOptions = (proxy: string, name: BrowserName): LaunchOptions => {
  const { protocol, host, username, password } = new URL(proxy)
  return {
    proxy: {
      server: `${protocol}//${host}`,
      ...(username && { username: decodeURIComponent(username), password: decodeURIComponent(password) }),
      ...(name === "chromium" && { bypass: "<-loopback>" })
    },
    firefoxUserPrefs: { "network.proxy.allow_hijacking_localhost": true, "media.peerconnection.ice.proxy_only": true }
  }
}

/** WebRTC would otherwise send UDP past the proxy. The headless shell and Chrome name the flag differently. */
const proxyArguments = ["--force-webrtc-ip-handling-policy", "--webrtc-ip-handling-policy"].map(
  (flag) => `${flag}=disable_non_proxied_udp`
)

const launchChromium = async (chromium: BrowserType, options: LaunchOptions): Promise<Launched> => {
  const found = findChromium({ isHeadless: options.headless !== false, playwrightPath: chromium.executablePath() })
  if (!found) throw new VeraError({ code: "browser_missing", message: chromiumAdvice() })
  const mark = `--vera-browser=${randomUUID()}`
  let tapped: { readonly pid: number; readonly tap: CdpTap } | undefined
  // Node announces each child before it starts, so nothing that an embedding program shares has to be patched.
  const onChild = (event: unknown) => {
    const { process: child } = event as { process: ChildProcess }
    around<[{ args?: Array<string> }], unknown>(child, "spawn", (spawn, [given]) => {
      if (!given.args?.includes(mark)) return spawn(given)
      const result = spawn({ ...given, args: tunedArguments(given.args) })
      if (child.pid) tapped = { pid: child.pid, tap: new CdpTap(child) }
      return result
    })
  }
  subscribe("child_process", onChild)
  const args = [mark, ...(options.proxy ? proxyArguments : [])]
  const browser = await chromium
    .launch({ ...options, args, ...(found.path && { executablePath: found.path }) })
    .finally(() => unsubscribe("child_process", onChild))
  return {
    browser,
    tap: tapped?.tap,
    close: async () => {
      const closing = browser.close()
      // The profile is thrown away, so a tidy exit has nothing to save.
      if (tapped && browser.isConnected()) killGroup(tapped.pid)
      await within(closeTimeoutMs, closing)
    }
  }
}

/** A browser runs pages that anyone may have written, and has no use for this process's keys and database. */
const harmlessEnv = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value = ""]) => /_proxy$/i.test(name) || !(isSecretVariable(name) || URL.parse(value)?.password)
    )
  )

/** Loads Playwright and launches a browser, which leaves this process's signals alone and does not outlive it. */
export const launchBrowser = async (
  name: BrowserName,
  { headless = true, proxy, onNoSandbox }: LaunchSetting
): Promise<Launched> => {
  const type = loadPlaywright()[name]
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false }
  const options = { headless, env: harmlessEnv(), ...signals, ...(proxy && proxyOptions(proxy, name)) }
  try {
    if (name === "chromium")
      return await launchChromium(type, { ...options, chromiumSandbox: onNoSandbox !== undefined }).catch((cause) => {
        if (!onNoSandbox || !/sandbox|new namespace/i.test(`${cause}`)) throw cause
        onNoSandbox()
        return launchChromium(type, options)
      })
    const browser = await type.launch(options)
    return { browser, tap: undefined, close: () => within(closeTimeoutMs, browser.close()) }
  } catch (cause) {
    if (cause instanceof VeraError) throw cause
    const said = plainText(cause instanceof Error ? cause.message : `${cause}`)
    const message = /Executable doesn't exist/.test(said)
      ? `Vera found no ${name}. Run "npx playwright-core@1.66.1 install ${name}".`
      : `${name} did not start. Check that it starts by itself${headless ? "" : ", and that there is a display"}.\n${said.replace(/^.*<launching>.*\n/gm, "").slice(0, 1500)}`
    throw new VeraError({ code: "browser_missing", message })
  }
}
