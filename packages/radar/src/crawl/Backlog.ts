import type { ScanJob } from "@vera/core/radar"
import { parentOf } from "../page/patternOf.ts"

const mostNamed = 200

const folderOf = (pattern: string) => `${parentOf(pattern)}*`

/** The pages that were there when the baseline was begun, and that no scan has got to. They are not new when one does. */
export class Backlog {
  private readonly isFirst: boolean
  private readonly given: ReadonlySet<string>
  private readonly opened = new Set<string>()
  private readonly left = new Set<string>()

  constructor({ known, unread = [] }: Pick<ScanJob, "known" | "unread">) {
    this.isFirst = known.length === 0
    this.given = new Set(this.isFirst ? [] : unread)
  }

  has(pattern: string): boolean {
    return this.isFirst || [pattern, folderOf(pattern), "*"].some((it) => this.given.has(it))
  }

  /** Notes whether this scan got to one of its pages. */
  note(pattern: string, wasOpened: boolean): void {
    if (wasOpened) this.opened.add(pattern)
    else this.left.add(pattern)
  }

  /** For the next scan. One that ran out of time may not even have met the links to what was left before. */
  list(wasCutShort: boolean): Array<string> {
    const carried = wasCutShort ? [...this.given].filter((it) => !this.opened.has(it)) : []
    const patterns = new Set([...carried, ...this.left])
    const named = [patterns, new Set(Array.from(patterns, folderOf))].find((it) => it.size <= mostNamed)
    return [...(named ?? ["*"])].sort()
  }
}
