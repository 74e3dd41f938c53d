import { join } from "node:path"
import { VeraError } from "@vera/core"
import type { PageChange } from "@vera/core/radar"
import type { Home, WorkspaceOptions } from "@vera/impact"
import { diffScan, scanApp, suggestSmokeTest, testsAtRisk } from "@vera/radar"
import * as Effect from "effect/Effect"
import { takeTurn } from "../run/takeTurn.ts"
import { chooseChanges } from "./chooseChanges.ts"
import { advance, type Entry, FileBaseline } from "./FileBaseline.ts"
import { findPlace, openCrawl } from "./openCrawl.ts"
import type { Accepted, AcceptOptions, RadarOptions, RadarReport, ReportedChange } from "./RadarReport.ts"

const stored = <A>(work: () => A) =>
  Effect.try({
    try: work,
    catch: (cause) =>
      cause instanceof VeraError
        ? cause
        : new VeraError({ code: "store_unavailable", message: `The baseline cannot be kept in .vera/cache: ${cause}` })
  })

const baselineOf = ({ root, home, role }: { root: string; home: Home; role: string | undefined }) =>
  stored(() => new FileBaseline(root, [home.folder, home.environmentName, role]))

const byPattern = (entries: ReadonlyArray<Entry>) => new Map(entries.map((it) => [it.pattern, it]))

/** Scans the app from this machine, against the baseline in the cache. */
export const scanHere = (options: WorkspaceOptions, given: RadarOptions): Effect.Effect<RadarReport, VeraError> =>
  Effect.gen(function* () {
    const crawl = yield* openCrawl(options, given)
    const { runner, job, tools, uses, origin, role } = crawl
    const store = yield* baselineOf(crawl)
    const { baseline: known = [], unread } = given.reset ? {} : yield* stored(() => store.read())
    const staged: Array<Entry> = []
    const startedAtMs = performance.now()
    const { lost, ...summary } = yield* scanApp(
      runner,
      { ...job, known, unread },
      { ...tools, picturesDir: store.pagesDir, onPage: (page) => staged.push(store.stage(page)) }
    )
    const durationMs = Math.round(performance.now() - startedAtMs)
    const isFirst = known.length === 0
    const [before, after] = [byPattern(known), byPattern(staged)]

    const compare = (): ReadonlyArray<PageChange> => {
      const pages = (function* () {
        for (const entry of staged) yield store.page(entry)
      })()
      const pageAt = (pattern: string, entry = before.get(pattern)) => entry && store.page(entry)
      const { changes, absorbed, dropped } = diffScan(known, { pages, lost }, pageAt)
      const put = absorbed.flatMap((it) => after.get(it.pattern) ?? [])
      const open = changes.map(({ kind, pattern, cause }) => ({ kind, pattern, cause, after: after.get(pattern) }))
      store.write({ baseline: advance(known, put, dropped), unread: summary.unread, open })
      return changes
    }
    const risksOf = testsAtRisk(uses.tests)
    const report = (change: PageChange): ReportedChange => {
      const [was, is] = [before.get(change.pattern), after.get(change.pattern)]
      const risks = risksOf(change)
      const isUntested = change.kind === "added" && risks.length === 0
      return {
        ...change,
        testsAtRisk: risks,
        rulesAtRisk: [...new Set(risks.flatMap((it) => it.rules))].sort(),
        before: was?.picture && join(store.pagesDir, was.picture),
        after: is?.picture && join(store.pagesDir, is.picture),
        suggestion: is && isUntested ? suggestSmokeTest(store.page(is)) : undefined
      }
    }
    if (isFirst) yield* stored(() => store.write({ baseline: staged, unread: summary.unread, open: [] }))
    const changes = isFirst ? [] : yield* stored(() => compare().map(report))
    const warnings = changes.length > 0 ? uses.warnings : []
    return { url: origin, isLocal: true, role, isFirst, durationMs, ...summary, changes, warnings }
  }).pipe(Effect.scoped)

/** Advances the baseline in the cache by changes that the last scan reported. */
export const acceptHere = (
  options: WorkspaceOptions,
  given: AcceptOptions
): Effect.Effect<Array<Accepted>, VeraError> =>
  Effect.gen(function* () {
    const place = yield* findPlace(options, given)
    yield* takeTurn(place.root, (text) => options.onProgress?.(text.trimEnd()))
    const store = yield* baselineOf(place)
    const { baseline, unread, open } = yield* stored(() => store.read())
    const chosen = yield* chooseChanges(open, given.only)
    const removed = chosen.flatMap((it) => (it.kind === "removed" ? it.pattern : []))
    const next = advance(
      baseline,
      chosen.flatMap((it) => it.after ?? []),
      removed
    )
    yield* stored(() => store.write({ baseline: next, unread, open: open.filter((it) => !chosen.includes(it)) }))
    return chosen.map(({ kind, pattern, cause }) => ({ kind, pattern, cause }))
  }).pipe(Effect.scoped)
