import { availableParallelism } from "node:os"
import { type Browsing, within } from "@vera/runner"
import { Tab, type TabSetting } from "./Tab.ts"

/** A tab's process, and what Playwright keeps of its requests, grow with each page. */
const usesPerTab = 150
const closeLimitMs = 5000

const close = (tab: Tab) => within(closeLimitMs, tab.page.close()).catch(() => {})

/** Lends tabs, first come first served. One is opened only when all the others are in use. */
export class Tabs {
  private readonly browsing: Browsing
  private readonly setting: TabSetting
  private readonly free: Array<Tab> = []
  private readonly waiting: Array<() => void> = []
  private room: number
  private isClosed = false

  constructor(browsing: Browsing, setting: TabSetting, wanted = Math.min(availableParallelism() + 2, 8)) {
    this.browsing = browsing
    this.setting = setting
    this.room = browsing.isOneAtATime ? 1 : wanted
  }

  async use<A>(work: (tab: Tab) => Promise<A>): Promise<A> {
    if (this.room > 0) this.room--
    else await new Promise<void>((resume) => this.waiting.push(resume))
    try {
      if (this.isClosed) throw new Error("The scan has ended.")
      const tab = this.free.pop() ?? (await Tab.open(await this.browsing.openTab(), this.setting))
      return await work(tab).finally(() => (tab.isSpent || tab.uses >= usesPerTab ? close(tab) : this.free.push(tab)))
    } finally {
      const next = this.waiting.shift()
      if (next) next()
      else this.room++
    }
  }

  async close(): Promise<void> {
    this.isClosed = true
    const { home } = this.browsing
    const pages = home.context().pages()
    await within(closeLimitMs, Promise.allSettled(pages.filter((it) => it !== home).map((it) => it.close())))
  }
}
