import { type LeftOut, type LeftOutReason, leftOutReasons } from "@vera/core/radar"

const [mostExamples, longestExample] = [5, 200]

/** What a scan left out, and why. */
export class Omissions {
  private readonly found = new Map<string, { reason: LeftOutReason; count: number; examples: Array<string> }>()
  private readonly mask: (address: string) => string

  constructor(mask: (address: string) => string) {
    this.mask = mask
  }

  add(reason: LeftOutReason, address: string, count = 1): void {
    const entry = this.found.get(reason) ?? { reason, count: 0, examples: [] }
    this.found.set(reason, entry)
    entry.count += count
    if (entry.examples.length >= mostExamples) return
    // The query of a link that acts may hold a token under any name.
    const bare = /^(destructive|secret)$/.test(reason) ? address.replace(/=[^&#]{12,}/g, "=*") : address
    const example = this.mask(bare).slice(0, longestExample)
    if (!entry.examples.includes(example)) entry.examples.push(example)
  }

  list(): Array<LeftOut> {
    return Object.keys(leftOutReasons).flatMap((reason) => this.found.get(reason) ?? [])
  }
}
