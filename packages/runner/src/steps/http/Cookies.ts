import type { Session } from "@vera/core/steps"
import type { BrowserContext } from "playwright-core"

export type Cookie = Session["cookies"][number]

const isSame = (a: Cookie, b: Cookie) => a.name === b.name && a.domain === b.domain && a.path === b.path

/** A test's cookies: the browser's if it has a page, and else a list that starts as its session's. */
export class Cookies {
  private readonly browser: BrowserContext | undefined
  private readonly host: string | undefined
  private kept: ReadonlyArray<Cookie>

  constructor(browser: BrowserContext | undefined, session: Session | undefined, baseUrl: string | undefined) {
    this.browser = browser
    this.host = baseUrl && new URL(baseUrl).hostname
    this.kept = session?.cookies ?? []
  }

  async list(): Promise<ReadonlyArray<Cookie>> {
    return this.browser?.cookies() ?? this.kept.filter(({ expires }) => expires < 0 || expires * 1000 > Date.now())
  }

  /** Where several sites have a cookie of one name, the app's own counts. */
  async byName(): Promise<ReadonlyMap<string, string>> {
    const isOwn = ({ domain }: Cookie) => Number(`.${this.host}`.endsWith(domain.replace(/^\.?/, ".")))
    const sorted = (await this.list()).toSorted((a, b) => isOwn(a) - isOwn(b))
    return new Map(sorted.map(({ name, value }) => [name, value]))
  }

  /** A cookie that has expired removes the one that it replaces. */
  async add(cookie: Cookie): Promise<void> {
    if (this.browser) await this.browser.addCookies([cookie])
    else this.kept = [...this.kept.filter((other) => !isSame(other, cookie)), cookie]
  }

  async clear(name: string | undefined): Promise<void> {
    if (this.browser) await this.browser.clearCookies({ name })
    else this.kept = this.kept.filter((cookie) => name !== undefined && cookie.name !== name)
  }
}
