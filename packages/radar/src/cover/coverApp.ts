import type { VeraError } from "@vera/core"
import type { ScanJob, ScannedPage, ScanSummary } from "@vera/core/radar"
import type { Step, StepTest, Vault } from "@vera/core/steps"
import type { StepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import type { CrawlOptions } from "../crawl/crawl.ts"
import type { Shown } from "../crawl/Visitor.ts"
import { familyOf, isNested, pathOf, patternOf } from "../page/patternOf.ts"
import { mostAssertions, smokeAssertions, suggestSmokeTest } from "./suggestSmokeTest.ts"

export interface Coverage extends ScanSummary {
  /** Each of its assertions has held on its page. */
  readonly proposals: ReadonlyArray<{ readonly pattern: string; readonly test: StepTest }>
  /** The patterns of the pages that a test visits, or whose like it does. */
  readonly tested: ReadonlyArray<string>
  /** Those of untested pages that show nothing of their own to assert. */
  readonly bare: ReadonlyArray<string>
}

const mostTries = 6

const prove = async (page: ScannedPage, { tab, browsing }: Shown) => {
  const held: Array<Step> = []
  for (const step of smokeAssertions(page).slice(0, mostTries))
    if (held.length < mostAssertions && (await browsing.holds(tab.page, step))) held.push(step)
  return suggestSmokeTest(page, held)
}

/** Crawls an app, and proposes a smoke test for each page that is not among the job's `seeds`. */
export const coverApp = (
  runner: StepRunner,
  job: Omit<ScanJob, "known" | "unread">,
  { vault, onProgress }: { readonly vault: Vault["Type"] } & Pick<CrawlOptions<unknown>, "onProgress">
): Effect.Effect<Coverage, VeraError> => {
  const visited = new Set(job.seeds.map((it) => pathOf(patternOf(it))))
  const pages: Array<{ pattern: string; kind: string; isTested: boolean; test: StepTest | undefined }> = []
  const crawling = runner.browse(job, vault, async (browsing) => {
    const { crawl } = await import("../crawl/crawl.ts")
    return crawl({ ...job, known: [] }, browsing, {
      keep: async (page, shown) => {
        const { pattern, isRecord } = page
        const isTested = visited.has(pathOf(pattern))
        const kind = isRecord && isNested(pattern) ? familyOf(page) : pattern
        return { pattern, kind, isTested, test: isTested ? undefined : await prove(page, shown) }
      },
      onPage: (it) => pages.push(it),
      onProgress
    })
  })
  return Effect.map(crawling, ({ lost, unread, ...summary }) => {
    // One test of a product covers the products that are built as it is.
    const covered = new Set(pages.filter((it) => it.isTested).map((it) => it.kind))
    const tested = pages.filter((it) => covered.has(it.kind)).map((it) => it.pattern)
    const proposals = pages.flatMap(({ pattern, kind, test }) =>
      test && !covered.has(kind) && covered.add(kind) ? [{ pattern, test }] : []
    )
    return { ...summary, proposals, tested, bare: pages.filter((it) => !covered.has(it.kind)).map((it) => it.pattern) }
  })
}
