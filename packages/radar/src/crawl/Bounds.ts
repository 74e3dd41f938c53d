import type { RadarSettings } from "@vera/core"
import type { LeftOutReason } from "@vera/core/radar"
import { type Browsing, learnText } from "@vera/runner"
import { fitsWildcard } from "../page/fitsWildcard.ts"
import { addressOf, pathOf } from "../page/patternOf.ts"
import { isDestructiveAddress } from "./isDestructive.ts"
import type { Robots } from "./readRobots.ts"

const fileName =
  /\.([cm]?[jt]sx?|vue|svelte|css|map|json|wasm|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|pdf|zip|gz|tar|dmg|exe|csv|xlsx?|docx?|txt|xml|rss|atom|ics|mp[34]|webm|webmanifest)$/i
const [deepest, longest] = [12, 2000]

const repeatsItself = (path: string) => {
  const segments = path.split("/").filter((it) => /\D/.test(it))
  return segments.length > deepest || segments.some((it) => segments.filter((other) => other === it).length > 2)
}

const fitsAny = (paths: ReadonlyArray<string> | undefined, url: URL) =>
  (paths ?? []).some((path) => fitsWildcard(path, url.pathname) || fitsWildcard(path, addressOf(url)))

/** Where a scan may go. */
export class Bounds {
  readonly origin: string
  private readonly settings: RadarSettings
  private readonly robots: Robots
  private readonly redactor: Browsing["redactor"]

  constructor(origin: string, settings: RadarSettings, robots: Robots, redactor: Browsing["redactor"]) {
    this.origin = origin
    this.settings = settings
    this.robots = robots
    this.redactor = redactor
  }

  isAllowed(url: URL): boolean {
    return fitsAny(this.settings.allow, url)
  }

  isExcluded(url: URL): boolean {
    return fitsAny(this.settings.exclude, url)
  }

  /** An address that is safe to show and to keep. */
  mask(address: string): string {
    const secrets = this.redactor.scope()
    learnText(secrets, address)
    return secrets.mask(address)
  }

  /** Why a URL of the origin is not opened, if it is not. */
  refusal(url: URL): LeftOutReason | undefined {
    const address = addressOf(url)
    if (this.isExcluded(url)) return "excluded"
    if (address.length > longest || address.startsWith("//") || repeatsItself(pathOf(address))) return "endless"
    if (!this.isAllowed(url) && isDestructiveAddress(address)) return "destructive"
    // A link that carries a token usually acts, and its address could not be kept.
    if (this.mask(address) !== address) return "secret"
    if (fileName.test(url.pathname)) return "not-a-page"
    return this.robots.allows(url) ? undefined : "robots"
  }
}
