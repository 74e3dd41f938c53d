/** A `webServer` as Playwright started it. `env` holds only what Playwright itself adds. */
export interface EarlyServer {
  readonly command: string
  readonly cwd: string
  readonly url: string
  readonly env: Readonly<Record<string, string>>
}

/** A Chromium as Playwright started it, without its profile. */
export interface EarlyBrowser {
  readonly command: string
  readonly args: ReadonlyArray<string>
}

/** How Playwright started last time, which lets the next start do several things at once. */
export interface Startup {
  /** The Node options with which an older Playwright starts itself again for a config that is an ES module. */
  readonly loaderOptions?: string | undefined
  readonly server?: EarlyServer | undefined
  readonly browser?: EarlyBrowser | undefined
}
