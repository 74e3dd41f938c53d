import type { ElementChange, KnownPage, LostPage, PageChange, Scan, ScannedPage } from "@vera/core/radar"
import { digestOf } from "../page/digestOf.ts"
import { elementKey } from "../page/elementKey.ts"
import { familyOf, isNested } from "../page/patternOf.ts"
import { diffElements } from "./diffElements.ts"

export interface ScanDiff {
  /** What a person should look at. */
  readonly changes: ReadonlyArray<PageChange>
  /** Pages to put in the baseline at once: those of a first scan or that it missed, and those that differ only in data. */
  readonly absorbed: ReadonlyArray<ScannedPage>
  /** The patterns to take out of the baseline at once: records that are gone, while others like them remain. */
  readonly dropped: ReadonlyArray<string>
}

const summarise = ([first, ...others]: ReadonlyArray<ElementChange>) =>
  `${first?.summary}${others.length > 0 ? `, and ${others.length} more` : ""}`

const toChange = (
  kind: PageChange["kind"],
  { pattern, url, title }: ScannedPage,
  summary: string,
  elements: ReadonlyArray<ElementChange> = []
): PageChange => {
  const keys = elements.map(({ before, after }) => [before, after].map((it) => it && elementKey(it)).join("\n"))
  const cause = digestOf([kind, ...(kind === "changed" ? keys.sort() : [pattern])])
  return { key: digestOf([pattern, cause]), cause, kind, pattern, url, title, summary, elements }
}

/**
 * Compares a scan with the baseline that its job's `known` came from. A page that the scan does not mention is the
 * same or was not reached, and makes no change. `pageAt` is asked only for the pages that it does mention.
 */
export const diffScan = (
  known: ReadonlyArray<KnownPage>,
  scan: { readonly pages: Iterable<ScannedPage>; readonly lost: Scan["lost"] },
  pageAt: (pattern: string) => ScannedPage | undefined
): ScanDiff => {
  if (known.length === 0) return { changes: [], absorbed: [...scan.pages], dropped: [] }
  const lost = new Set(scan.lost.map((it) => it.pattern))
  const families = new Set(known.filter((it) => !lost.has(it.pattern)).map(familyOf))
  /** One more product in a catalogue, or one less, is data. */
  const isOneOfMany = (page: ScannedPage) => page.isRecord && isNested(page.pattern) && families.has(familyOf(page))

  const [changes, absorbed, dropped]: [Array<PageChange>, Array<ScannedPage>, Array<string>] = [[], [], []]
  for (const after of scan.pages) {
    const before = pageAt(after.pattern)
    const elements = before ? diffElements(before, after) : []
    if (elements.length > 0) changes.push(toChange("changed", after, summarise(elements), elements))
    else if (!before && !after.wasMissed && !isOneOfMany(after))
      changes.push(toChange("added", after, "The page is new"))
    // The baseline goes on knowing what is unsteady, and the rows of a list that is empty for now.
    else if (!before?.elements.some((it) => it.isUnsteady || (it.list && after.emptyLists.includes(it.list))))
      absorbed.push(after)
  }
  const lose = ({ pattern, kind, detail }: LostPage) => {
    const before = pageAt(pattern)
    if (before && kind === "removed" && isOneOfMany(before)) dropped.push(pattern)
    else if (before)
      changes.push(toChange(kind, before, `The page is ${kind === "removed" ? "gone" : kind}: ${detail}`))
  }
  scan.lost.forEach(lose)
  return { changes: changes.sort((a, b) => a.pattern.localeCompare(b.pattern)), absorbed, dropped }
}
