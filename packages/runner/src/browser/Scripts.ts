import { createHash } from "node:crypto"
import type { Profiler } from "node:inspector"
import type { Facts } from "../channel/Facts.ts"
import type { Link } from "../channel/Link.ts"
import type { FunctionShape, Script } from "../channel/Message.ts"
import { bareUrl } from "../inside/traffic.ts"
import type { ServedScript } from "./ServedScripts.ts"

export const scriptKey = (url: string, contentHash: string): string =>
  createHash("sha1").update(url).update(contentHash).digest("base64url").slice(0, 12)

/** Sends each script and each function's shape to Vera once, however many pages load them. */
export class Scripts {
  private readonly link: Pick<Link, "send" | "flush">
  private readonly announced = new Set<string>()
  private readonly shaped = new Set<string>()
  private flushed: Promise<void> | undefined
  /** By the URL and validators of a response. */
  readonly served = new Map<string, Promise<ServedScript | undefined>>()
  /**
   * Whether every script of the app's pages is the body of a response, or a snippet that does not count. Unknown until
   * a test has shown it, and only set for pages that are reused.
   */
  arePlain: boolean | undefined

  constructor(link: Pick<Link, "send" | "flush">) {
    this.link = link
  }

  /** Returns the script's key. `read` is called only for a script that Vera has not seen. */
  announce(url: string, hash: string, read: () => Promise<Omit<Script, "key">>): string {
    const key = scriptKey(bareUrl(url), hash)
    if (this.announced.has(key)) return key
    this.announced.add(key)
    void read().then((script) => {
      if (script.text === undefined) this.announced.delete(key)
      this.link.send({ type: "script", script: { ...script, key } })
      this.flushed = undefined
    })
    return key
  }

  /** Resolves once Vera has the map of every script so far, so that a fixture may stop its server. */
  async delivered(): Promise<void> {
    this.flushed ??= this.link.flush()
    await this.flushed
  }

  /** V8 lists functions in order, outer before inner, and with each that ran all those directly inside it. */
  noteRan(facts: Facts, key: string, functions: ReadonlyArray<Profiler.FunctionCoverage>): void {
    const shapes: Array<FunctionShape> = []
    const open: Array<{ end: number; shape: Array<number> | undefined }> = []
    for (const { ranges } of functions) {
      if (!ranges[0]) continue
      const { startOffset: start, endOffset: end, count } = ranges[0]
      while (open.length > 0 && (open.at(-1)?.end ?? 0) < end) open.pop()
      open.at(-1)?.shape?.push(start, end)
      const fact = `${key} ${start}-${end}`
      const shape: [number, number] | undefined = count > 0 && !this.shaped.has(fact) ? [start, end] : undefined
      open.push({ end, shape })
      if (count > 0) facts.add("ran", fact)
      if (!shape) continue
      this.shaped.add(fact)
      shapes.push(shape)
    }
    if (shapes.length > 0) this.link.send({ type: "functions", script: key, shapes })
  }
}
