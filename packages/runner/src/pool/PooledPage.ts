import type { Page } from "playwright-core"
import type { CdpTap } from "../browser/CdpTap.ts"
import type { ContextRecorder } from "../browser/ContextRecorder.ts"
import { watchUntapped } from "../browser/watchUntapped.ts"
import { Facts, pageChannels } from "../channel/Facts.ts"
import type { PageRequest } from "../driver/BrowserDriver.ts"
import { contextOptions } from "../driver/contextOptions.ts"
import type { Launched } from "../driver/launchBrowser.ts"
import { within } from "../inside/within.ts"
import { Residue } from "./Residue.ts"
import { leaveDocument, type Tapped, wipe } from "./resetPage.ts"

export interface PageSetting extends Launched {
  readonly request: PageRequest
  readonly isHeadless: boolean
  /** That of the browser's newest context. */
  readonly recorder: () => ContextRecorder | undefined
}

const resetTimeoutMs = 5000
/** Coverage keeps every document's objects alive until its process ends, so a page is replaced when it has grown. */
const maxHeapBytes = 256 * 2 ** 20

/** A context with one page, which serves one test after another for as long as it can surely be made as new. */
export class PooledPage {
  readonly page: Page
  uses = 0
  private readonly setting: PageSetting
  private readonly tapped: Tapped | undefined
  private readonly recorder: ContextRecorder | undefined
  private facts = new Facts()
  private isDead = false

  private constructor(page: Page, setting: PageSetting, tapped: { tap: CdpTap; residue: Residue } | undefined) {
    this.page = page
    this.setting = setting
    this.tapped = tapped && { ...tapped, page, isHeadless: setting.isHeadless }
    this.recorder = setting.recorder()
    page.on("crash", () => {
      this.isDead = true
    })
  }

  static async open(setting: PageSetting): Promise<PooledPage> {
    const { browser, tap, request } = setting
    const context = await browser.newContext(await contextOptions(request))
    const residue = new Residue()
    // It comes first, so that it sees the targets that the recorder hides from Playwright.
    tap?.listeners.unshift(residue)
    context.once("close", () => tap?.listeners.splice(tap.listeners.indexOf(residue), 1))
    const page = await context.newPage()
    residue.watch()
    return new PooledPage(page, setting, tap && { tap, residue })
  }

  private get hasCrashed(): boolean {
    return this.isDead || !this.setting.browser.isConnected()
  }

  /** Between tests: nothing has stirred since it was cleaned. */
  get isClean(): boolean {
    const residue = this.tapped?.residue
    return !this.hasCrashed && (residue ? residue.isResettable && residue.workers.size === 0 : this.uses === 0)
  }

  begin(facts: Facts | undefined): void {
    this.uses++
    this.facts = facts ?? new Facts()
    if (this.recorder) this.recorder.facts = this.facts
    else if (facts) watchUntapped(this.page.context(), facts, this.setting.request.browser)
  }

  /** Completes the test's facts. Resolves to whether the page has left its document and is worth cleaning. */
  async end(isSound: boolean): Promise<boolean> {
    const { tapped, recorder } = this
    const mayServe = tapped?.residue.isResettable && isSound && !this.page.isClosed() && !this.hasCrashed
    const targets = [...(recorder?.targets ?? [])]
    const own = targets.find((it) => it.info.type === "page")
    // Workers end with the document, and take their counts with them.
    const others = targets.filter((it) => !mayServe || it !== own)
    const naming = mayServe && own?.served && within(resetTimeoutMs, own.served.settled())
    await Promise.all([naming, ...others.map((it) => it.save())])
    const isBlank = mayServe && (await this.attempt(leaveDocument(tapped)))
    const isWhole = !mayServe || !own || (await own.rest())
    if (this.hasCrashed) this.facts.addGap(pageChannels, { kind: "lost-page", subject: "a browser that crashed" })
    if (recorder) recorder.facts = new Facts()
    return isBlank === true && isWhole
  }

  /** Resolves to whether the page is as new. */
  async clean(): Promise<boolean> {
    if (!this.tapped) return false
    const { tap, residue } = this.tapped
    const heap = tap.send<{ usedSize: number }>(residue.pageSession, "Runtime.getHeapUsage")
    return (await this.attempt(wipe(this.tapped))) && ((await heap)?.usedSize ?? Infinity) < maxHeapBytes
  }

  private async attempt(work: Promise<boolean>) {
    return (await within(resetTimeoutMs, work).catch(() => false)) === true
  }

  /** Resolves to whether it could. */
  close(): Promise<boolean> {
    // Its facts are no longer anyone's, so the recorder need not wait for a page that may be hung.
    this.recorder?.targets.clear()
    return this.page
      .context()
      .close()
      .then(
        () => true,
        () => false
      )
  }
}
