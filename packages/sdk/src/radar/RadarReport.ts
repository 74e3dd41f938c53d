import type { RadarSettings } from "@vera/core"
import type { PageChange, Risk, ScanSummary } from "@vera/core/radar"
import type { StepTest } from "@vera/core/steps"

export interface CrawlOptions extends Pick<RadarSettings, "maxPages" | "samples"> {
  /** In place of the environment's. Null is nobody. */
  readonly role?: string | null | undefined
}

export interface RadarOptions extends CrawlOptions {
  /** Scans here, against this machine's baseline, although there is a server. */
  readonly local?: boolean | undefined
  /** Makes this scan the baseline, whatever it finds. Not for a server. */
  readonly reset?: boolean | undefined
}

export interface ReportedChange extends PageChange {
  readonly testsAtRisk: ReadonlyArray<Risk>
  readonly rulesAtRisk: ReadonlyArray<string>
  /** Pictures: files on this machine, or URLs on the server. */
  readonly before?: string | undefined
  readonly after?: string | undefined
  /** For a new page that no test visits. */
  readonly suggestion?: StepTest | undefined
}

export interface RadarReport extends ScanSummary {
  /** The app that was scanned here, or the scan's page on the server. */
  readonly url: string
  readonly isLocal: boolean
  readonly role: string | undefined
  /** It made the baseline, so it has no changes. */
  readonly isFirst: boolean
  readonly durationMs: number
  readonly changes: ReadonlyArray<ReportedChange>
  readonly warnings: ReadonlyArray<string>
}

export interface AcceptOptions extends Pick<RadarOptions, "role" | "local"> {
  /** Patterns of pages, or causes. By default, every change. */
  readonly only?: ReadonlyArray<string> | undefined
}

export type Accepted = Pick<PageChange, "kind" | "pattern" | "cause">
