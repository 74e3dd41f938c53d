import { VeraError } from "@vera/core"
import type { Browser } from "playwright-core"
import { BrowserRecorder } from "../browser/BrowserRecorder.ts"
import type { ContextRecorder } from "../browser/ContextRecorder.ts"
import { HeaderInjector } from "../browser/HeaderInjector.ts"
import type { Scripts } from "../browser/Scripts.ts"
import type { BrowserName, Lease, PageRequest } from "../driver/BrowserDriver.ts"
import { type Launched, type LaunchSetting, launchBrowser } from "../driver/launchBrowser.ts"
import { within } from "../inside/within.ts"
import { PooledPage } from "./PooledPage.ts"

export interface SeatSetting extends LaunchSetting {
  /** Given when pages are to be recorded. */
  readonly scripts?: Scripts | undefined
}

const openTimeoutMs = 60_000
const closeTimeoutMs = 5000

const keyOf = ({ browser, baseUrl, emulation }: PageRequest) => JSON.stringify([browser, baseUrl, emulation])

/** Playwright may wait for ever for a page whose browser died as it opened. */
const whileAlive = <A>(browser: Browser, work: Promise<A>) =>
  new Promise<A>((resume, reject) => {
    const onEnd = () => reject(new Error("It has ended."))
    browser.once("disconnected", onEnd)
    void work.then(resume, reject).finally(() => browser.off("disconnected", onEnd))
  })

/** One browser with at most one context, for one test at a time. */
export class Seat {
  isTaken = false
  isUnused = true
  private setting: SeatSetting
  private launched: (Launched & { readonly name: BrowserName }) | undefined
  private injector: HeaderInjector | undefined
  private recorder: ContextRecorder | undefined
  private current: { readonly key: string; readonly page: PooledPage } | undefined
  /** Resolves when the browser is neither being started nor being cleaned. */
  private idle: Promise<unknown> = Promise.resolve()
  private retired: PooledPage | undefined
  private isClosed = false

  constructor(setting: SeatSetting) {
    this.setting = setting
  }

  /** How many tests its page has served. */
  get uses(): number {
    return this.current?.page.uses ?? 0
  }

  /** Its page is replaced when a test next gives it back. */
  retire(): void {
    this.retired = this.current?.page
  }

  /** Gives up its context and keeps its browser. */
  vacate(): void {
    this.idle = this.idle.then(() => this.discard())
  }

  /** Serves another runner, whose setting differs only in `scripts`. */
  reassign(setting: SeatSetting): this {
    this.isUnused = true
    this.idle = this.idle.then(() => {
      this.setting = setting
      this.recorder = undefined
      this.record()
    })
    return this
  }

  fits(request: PageRequest): boolean {
    return this.current?.key === keyOf(request)
  }

  prepare(request: PageRequest): void {
    this.isUnused = false
    // The lease that follows meets the same failure, and reports it.
    this.idle = this.idle.then(() => this.open(request)).catch(() => {})
  }

  async lease(request: PageRequest): Promise<Lease> {
    this.isTaken = true
    this.isUnused = false
    const opening = this.idle.then(() => this.open(request))
    this.idle = opening.catch(() => {
      this.isTaken = false
    })
    const page = await opening
    await this.injector?.use(request.headers)
    page.begin(request.facts)
    return {
      page: page.page,
      release: async ({ isSound }) => {
        const isBlank = await page.end(isSound)
        this.idle = (isBlank && page !== this.retired ? page.clean() : Promise.resolve(false)).then((isClean) =>
          isClean ? undefined : this.discard()
        )
        this.isTaken = false
      }
    }
  }

  private async open(request: PageRequest): Promise<PooledPage> {
    if (this.current?.page.isClean && this.fits(request) && !(request.isFresh && this.uses > 0))
      return this.current.page
    await this.discard()
    // A browser may die while it waits, which is no fault of the test that comes next.
    for (let isNew = false; ; ) {
      if (this.launched?.name !== request.browser || !this.launched.browser.isConnected()) {
        await this.quit()
        isNew = true
      }
      const launched = this.launched ?? (await this.launch(request.browser))
      try {
        const isHeadless = this.setting.headless !== false
        const opening = PooledPage.open({ ...launched, request, recorder: () => this.recorder, isHeadless })
        const page = await within(openTimeoutMs, whileAlive(launched.browser, opening))
        if (!page) throw new Error(`It opened no page within ${openTimeoutMs / 1000} s.`)
        this.current = { key: keyOf(request), page }
        return page
      } catch (cause) {
        if (cause instanceof VeraError) throw cause
        await this.quit()
        const reason = cause instanceof Error ? cause.message.split("\n")[0] : cause
        if (isNew) throw new VeraError({ code: "run_failed", message: `The browser gave no page: ${reason}` })
      }
    }
  }

  private async launch(name: BrowserName) {
    if (this.isClosed) throw new VeraError({ code: "run_failed", message: "The runner is closed." })
    const launched = await launchBrowser(name, this.setting)
    this.injector = launched.tap && new HeaderInjector(launched.tap)
    this.launched = { ...launched, name }
    this.record()
    return this.launched
  }

  private record() {
    const [{ scripts }, tap] = [this.setting, this.launched?.tap]
    const adopt = (recorder: ContextRecorder) => {
      this.recorder = recorder
      return () => {}
    }
    const earlier = tap?.listeners.findIndex((it) => it instanceof BrowserRecorder) ?? -1
    if (earlier >= 0) tap?.listeners.splice(earlier, 1)
    if (tap && scripts) new BrowserRecorder(tap, { scripts, adopt })
  }

  private async discard() {
    const page = this.current?.page
    this.current = undefined
    this.retired = undefined
    if (page && !this.isClosed && !(await within(closeTimeoutMs, page.close()))) await this.quit()
  }

  private async quit() {
    const { launched } = this
    this.launched = undefined
    this.current = undefined
    this.recorder = undefined
    await launched?.close().catch(() => {})
  }

  async close(): Promise<void> {
    this.isClosed = true
    await Promise.all([this.quit(), this.idle])
    // It may have been starting.
    await this.quit()
  }
}
