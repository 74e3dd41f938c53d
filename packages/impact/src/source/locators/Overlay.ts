import type { Site } from "@vera/core"
import { applySplices, type Splice } from "@vera/core/repair"
import { offsetOf, siteAt } from "./offsetOf.ts"
import type { Scripts } from "./Scripts.ts"

/** Files as they would be after some splices, none of which overlap. */
export class Overlay {
  readonly texts = new Map<string, string>()
  private readonly splices: ReadonlyArray<Splice>

  constructor(
    private readonly scripts: Scripts,
    splices: ReadonlyArray<Splice>
  ) {
    this.splices = splices.toSorted((a, b) => a.start - b.start)
    for (const file of new Set(splices.map((it) => it.file))) {
      const own = splices.filter((it) => it.file === file)
      this.texts.set(file, applySplices(scripts.get(file)?.text ?? "", own) ?? "")
    }
  }

  /** Where a place in an overlaid file is on the disk. All that a splice wrote is at its start. */
  onDisk(site: Site): Site {
    const text = this.texts.get(site.file)
    if (text === undefined) return site
    let offset = offsetOf(text, site)
    for (const { file, start, before, after } of this.splices)
      if (file === site.file && offset > start)
        offset = offset < start + after.length ? start : offset - after.length + before.length
    return siteAt(site.file, this.scripts.get(site.file)?.text ?? "", offset)
  }
}
