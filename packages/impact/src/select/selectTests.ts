import { type Reason, type Report, type SelectedTest, type TestCase, type Tree, testName } from "@vera/core"
import { append } from "@vera/core/plain"
import type { Evidence, Row } from "../map/Evidence.ts"

import { positionsIn } from "../map/Rows.ts"
import type { Impact } from "../reach/Impact.ts"
import type { ListedTest, Setting } from "./listTests.ts"

export interface SelectionInput {
  readonly tests: ReadonlyMap<string, ListedTest>
  readonly evidence: Evidence

  /** What the diff reaches. */
  readonly impacts: ReadonlyArray<Impact>
  /** What has changed since each recorded tree; undefined for a tree that is unknown here. Without it, only the diff counts. */
  readonly since?: ReadonlyMap<Tree, ReadonlyArray<Impact> | undefined> | undefined
  /** Further reasons, by test. */
  readonly extra?: ((test: TestCase) => ReadonlyArray<Reason>) | undefined
  /** Whether the coming run includes a project. A variant that it leaves out needs no footprint. */
  readonly isWanted?: ((project: string) => boolean) | undefined
  /** Whether a footprint was recorded under the conditions of the coming run. No other counts. */
  readonly isComparable: (row: Row) => boolean
}

export interface Selection {
  readonly tests: ReadonlyArray<SelectedTest>
  readonly footprints: Report["footprints"]
  /** The footprints that each test was judged by. */
  readonly rowsOf: ReadonlyMap<string, ReadonlyArray<Row>>
}

/** From the kind of reason that most often goes with a failure to the least. */
const likelihood: ReadonlyArray<Reason["kind"]> = [
  ...(["selector", "failed", "test", "code", "route", "value", "data", "file", "style", "package"] as const),
  ...(["no-footprint", "stale", "global", "blind", "always-run", "needed"] as const)
]
const mostReasons = 8

/** Answers why a list of impacts selects one variant of a test, if it does. */
const judge = (impacts: ReadonlyArray<Impact>) => {
  const byRow = new Map<number, Array<Reason>>()
  for (const { path, findings, everything } of impacts)
    for (const { rows, kind, detail } of everything ? [] : findings) {
      const reason = { kind, path, detail }
      for (const position of positionsIn(rows)) {
        const reasons = byRow.get(position) ?? []
        if (reasons.length < mostReasons) byRow.set(position, [...reasons, reason])
      }
    }
  const forAll = impacts
    .flatMap(({ path, everything: it }) => (it ? { kind: it.effect, path, detail: it.detail } : []))
    .slice(0, mostReasons)
  const withSpecs = impacts.filter((impact) => impact.specs.size > 0)
  const edits = ({ specs }: Impact, { file, id }: TestCase) => specs.has(file) && (specs.get(file)?.has(id) ?? true)
  return (test: TestCase, { setup }: Setting, row: Row | undefined): Array<Reason> => [
    ...withSpecs.flatMap((impact): Reason | [] => {
      const { path } = impact
      if (edits(impact, test))
        return {
          kind: "test",
          path,
          detail:
            path !== test.file
              ? `the test ${test.kind === "steps" ? "uses" : "imports"} it`
              : impact.specs.get(path)
                ? "the test changed"
                : "its file changed"
        }
      return setup.some((it) => edits(impact, it))
        ? { kind: "test", path, detail: "its setup project depends on it" }
        : []
    }),
    ...((row && !test.isSkipped && byRow.get(row.position)) || []),
    ...forAll
  ]
}

/** Adds the serial siblings, and the setup and teardown projects, that the selected tests cannot run without. */
export const addNeeded = (tests: SelectionInput["tests"], reasons: Map<string, Array<Reason>>) => {
  const groupOf = ({ file, serialGroup }: TestCase) => serialGroup && `${file}\n${serialGroup}`
  const need = (test: TestCase, detail: string) =>
    reasons.has(test.id) || reasons.set(test.id, [{ kind: "needed", detail }])
  const selected = [...reasons.keys()].flatMap((id) => tests.get(id) ?? [])
  const groups = new Set(selected.flatMap(({ test }) => groupOf(test) || []))
  for (const { test } of tests.values())
    if (groups.has(groupOf(test) ?? "")) need(test, "runs in series with a selected test")
  for (const { setup, teardown } of new Set(selected.flatMap(({ variants }) => variants))) {
    for (const test of setup) need(test, "sets up a selected test")
    for (const test of teardown) need(test, "cleans up after a selected test")
  }
  return reasons
}

/** Decides which tests a change needs. When a footprint cannot vouch for a test, the test is selected. */
export const selectTests = (input: SelectionInput): Selection => {
  const { tests, evidence, impacts, since, extra, isWanted, isComparable } = input
  const recorded = new Map<string, Array<Row>>()
  for (const row of evidence.rows.filter(isComparable).sort((a, b) => b.recordedAtMs - a.recordedAtMs))
    append(recorded, row.test, row)
  const elsewhere = new Set(evidence.rows.filter((row) => !isComparable(row)).map((row) => row.test))
  const byDiff = judge(impacts)
  const sinceTree = new Map(Array.from(since ?? [], ([tree, changes]) => [tree, changes && judge(changes)]))

  const staleness = (test: TestCase, variant: Setting, row: Row): Array<Reason> => {
    const bySince = sinceTree.get(row.tree)
    if (!since) return []
    if (!bySince) return [{ kind: "stale", detail: "it was recorded at a commit that this clone lacks" }]
    return bySince(test, variant, row).map(({ path, detail }) => ({
      kind: "stale",
      path,
      detail: `changed since it was recorded: ${detail}`
    }))
  }

  const footprints = { fresh: 0, stale: 0, missing: 0 }
  const reasonsOf = new Map<string, Array<Reason>>()
  const rowsOf = new Map<string, Array<Row>>()
  for (const { test, variants } of tests.values()) {
    const candidatesOf = (variant: Setting) =>
      recorded.get(test.id)?.filter((row) => row.project === variant.project && row.suite === variant.suite) ?? []
    const wanted = variants.filter((it) => isWanted?.(it.project) ?? true)
    const inPlay = wanted.length > 0 ? wanted : variants
    const reasons = [...(extra?.(test) ?? [])]
    const stale: Array<Reason> = []
    const rows: Array<Row> = []
    const judged = inPlay.flatMap((variant) => {
      const last = candidatesOf(variant)[0]
      if (since && last?.status === "failed") reasons.push({ kind: "failed", detail: "it failed when it last ran" })
      // Only Chromium can be recorded: the others borrow from their twins.
      const twins =
        variant.browser === "chromium"
          ? []
          : variants.filter((it) => it.browser === "chromium" && candidatesOf(it).length > 0)
      if (twins.length === 0) return variant
      // What the test's own process and its server did is recorded in every browser.
      reasons.push(...byDiff(test, variant, last).filter((it) => it.kind === "file"))
      return twins
    })
    let isMissing = false
    for (const variant of new Set(judged)) {
      const candidates = candidatesOf(variant)
      // A run that failed may have stopped early, so its footprint vouches for nothing.
      const fresh = candidates.find((it) => it.status !== "failed" && staleness(test, variant, it).length === 0)
      const row = fresh ?? candidates.find((it) => it.status !== "failed") ?? candidates[0]
      reasons.push(...byDiff(test, variant, row))
      if (row) rows.push(row)
      else isMissing = true
      if (row && !fresh && since)
        stale.push(
          ...(row.status === "failed"
            ? [{ kind: "failed" as const, detail: "it failed when it last ran" }]
            : staleness(test, variant, row))
        )
    }
    footprints[isMissing ? "missing" : stale.length > 0 ? "stale" : "fresh"]++
    const where = elsewhere.has(test.id) ? "with this environment's variables, role and emulation" : "yet"
    if (isMissing && since) reasons.push({ kind: "no-footprint", detail: `it has no footprint ${where}` })
    const explained = new Set(reasons.flatMap((it) => it.path ?? []))
    reasons.push(...stale.filter((it) => !explained.has(it.path ?? "")))
    rowsOf.set(test.id, rows)
    if (reasons.length > 0) reasonsOf.set(test.id, reasons)
  }
  addNeeded(tests, reasonsOf)

  const rank = (reason: Reason | undefined) => likelihood.indexOf(reason?.kind ?? "needed")
  const ranked = [...tests.values()].flatMap(({ test }) => {
    const distinct = new Map(reasonsOf.get(test.id)?.map((it) => [`${it.kind} ${it.path}`, it]))
    if (distinct.size === 0) return []
    const reasons = [...distinct.values()].sort((a, b) => rank(a) - rank(b)).slice(0, mostReasons)
    const { id, file, line, titlePath } = test
    return { id, name: testName(test), file, line, titlePath, reasons, durationMs: evidence.durationsMs().get(id) }
  })
  // Of tests with like reasons, one that more changes reach goes first; then the quicker.
  ranked.sort(
    (a, b) =>
      rank(a.reasons[0]) - rank(b.reasons[0]) ||
      b.reasons.length - a.reasons.length ||
      (a.durationMs ?? 0) - (b.durationMs ?? 0)
  )
  return { tests: ranked, footprints, rowsOf }
}
