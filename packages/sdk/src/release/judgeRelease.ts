import { type Head, isSameHead, type Report, type Status } from "@vera/core"
import { append, count, uniqueBy } from "@vera/core/plain"
import type { Criterion, ReleaseVerdict } from "./ReleaseVerdict.ts"

export interface ReleaseLimits {
  readonly maxUncoveredRules?: number | undefined
  readonly maxUnreachedFiles?: number | undefined
  readonly maxCriticalIssues?: number | undefined
  readonly flakeBudgetPercent?: number | undefined
}

export interface ReleaseEvidence {
  /** What is to ship. */
  readonly head: Head
  readonly environment?: string | undefined
  /** Every test that must vouch for it, with each variant in which it must have run. */
  readonly tests: ReadonlyArray<{
    readonly id: string
    readonly variants: ReadonlyArray<string>
    /** The names of the environments that are the release's, with "" for none chosen. By default, each that it was run in. */
    readonly environments?: ReadonlyArray<string> | undefined
    readonly isQuarantined: boolean
  }>
  /** Oldest first. Those of other code do not count. */
  readonly outcomes: ReadonlyArray<{
    readonly head: Head | undefined
    readonly test: string
    readonly variant: string
    readonly environment?: string | undefined
    readonly status: Status
  }>
  /** Of the diff from the last release; undefined when nobody worked it out for this commit. */
  readonly impact: Pick<Report, "base" | "changes" | "rules"> | undefined
  /** The titles of the open critical issues; null without a server, and an error when they could not be read. */
  readonly issues: ReadonlyArray<string> | null | Error
}

const criterion = (
  name: Criterion["name"],
  status: Criterion["status"],
  detail: string,
  items: ReadonlyArray<string> = []
) => ({ name, status, detail, items }) satisfies Criterion

/** A skip decided as a test runs must not wipe out its failure. */
const withoutSkips = (all: ReadonlyArray<Status>) =>
  all.some((status) => status !== "skipped") ? all.filter((status) => status !== "skipped") : all

/**
 * A test's state is its last result in each variant and environment. Another environment than the release's can show a
 * failure, but cannot vouch for the test. A pass that followed a failure of the same code, in the same place, is a flake.
 */
const testStates = ({ head, tests, outcomes }: ReleaseEvidence) => {
  const history = new Map<string, Array<(typeof outcomes)[number]>>()
  for (const it of outcomes) if (isSameHead(it.head, head)) append(history, `${it.test}\n${it.variant}`, it)
  return tests.map(({ id, variants, environments, isQuarantined }) => {
    const own: Array<ReadonlyArray<Status>> = []
    const others = new Map<string, Array<ReadonlyArray<Status>>>()
    let isMissing = false
    for (const variant of variants) {
      const all = history.get(`${id}\n${variant}`) ?? []
      const ended = all.filter(({ status }) => status !== "error" && status !== "cancelled")
      const names = uniqueBy((environments ? ended : all).map((it) => it.environment ?? ""))
      const of = (chosen: ReadonlyArray<string>) =>
        withoutSkips(ended.flatMap((it) => (chosen.includes(it.environment ?? "") ? it.status : [])))
      const here = environments ? [of(environments)] : names.map((name) => of([name]))
      own.push(...here)
      isMissing ||= here.length === 0 || here.some((it) => it.length === 0)
      for (const name of names) if (environments && !environments.includes(name)) append(others, name, of([name]))
    }
    const runs = [...own, ...[...others.values()].flat()]
    const hasFailed = (it: ReadonlyArray<Status>) => it.at(-1) === "failed"
    return {
      id,
      ranElsewhere: isMissing ? [...others.keys()] : [],
      failedElsewhere: isQuarantined ? [] : [...others].flatMap(([name, all]) => (all.some(hasFailed) ? name : [])),
      isFailing: !isQuarantined && runs.some(hasFailed),
      isMissing,
      isSkipped: own.flat().every((status) => status === "skipped"),
      hasPassed: own.some((it) => it.at(-1) === "passed" || it.at(-1) === "flaky"),
      isFlaky:
        isQuarantined || runs.some((it) => it.includes("flaky") || (it.includes("failed") && it.at(-1) !== "failed"))
    }
  })
}
type States = ReturnType<typeof testStates>
const idsOf = (states: States, key: "isFailing" | "isMissing" | "isSkipped" | "hasPassed" | "isFlaky") =>
  states.flatMap((it) => (it[key] ? it.id : []))

const elsewhere = (what: string, names: ReadonlyArray<string>) =>
  names.length > 0
    ? ` (${what} ${uniqueBy(names)
        .map((name) => (name ? `with --env ${name}` : "with no --env"))
        .join(" and ")})`
    : ""

const judgeSuite = (states: States, { head: { commit, edits }, environment }: ReleaseEvidence) => {
  const [failing, missing, passed] = [
    idsOf(states, "isFailing"),
    idsOf(states, "isMissing"),
    idsOf(states, "hasPassed")
  ]
  const short = commit.slice(0, 7)
  const at = environment ? `${short} in ${environment}` : short
  const failedElsewhere = elsewhere(
    "counting runs",
    states.flatMap((it) => it.failedElsewhere)
  )
  const ranElsewhere = elsewhere(
    "not counting runs",
    states.flatMap((it) => it.ranElsewhere)
  )
  if (edits) return criterion("suite", "unknown", `there are uncommitted changes, so no result is of commit ${short}`)
  if (failing.length > 0)
    return criterion(
      "suite",
      "missed",
      `${count(failing.length, "test")} failed at ${short}${failedElsewhere}`,
      failing
    )
  if (missing.length > 0)
    return criterion(
      "suite",
      "unknown",
      `no result at ${at} for ${missing.length} of ${count(states.length, "test")}${ranElsewhere}`,
      missing
    )
  if (passed.length === 0) return criterion("suite", "unknown", `no test passed at ${at}`)
  const skipped = idsOf(states, "isSkipped")
  const rest = skipped.length > 0 ? `, and ${skipped.length} skipped` : ""
  return criterion("suite", "met", `${count(passed.length, "test")} passed at ${at}${rest}`, skipped)
}

const judgeImpact = (
  { impact }: ReleaseEvidence,
  { maxUncoveredRules = 0, maxUnreachedFiles = Infinity }: ReleaseLimits
) => {
  if (!impact) return criterion("impact", "unknown", "the impact of the release's diff is not known")
  const rules = impact.rules.flatMap((rule) => (rule.status === "uncovered" ? rule.id : []))
  const files = impact.changes.flatMap((it) => (it.effect === "unreached" || it.unreached.length > 0 ? it.path : []))
  const uncovered = `${count(rules.length, "uncovered rule")}`
  const unreached = `untested changes in ${count(files.length, "file")}`
  if (rules.length > maxUncoveredRules) return criterion("impact", "missed", uncovered, rules)
  if (files.length > maxUnreachedFiles) return criterion("impact", "missed", unreached, files)
  return criterion("impact", "met", files.length > 0 ? `${uncovered} and ${unreached}` : uncovered, [
    ...rules,
    ...files
  ])
}

const judgeIssues = ({ issues }: ReleaseEvidence, { maxCriticalIssues = 0 }: ReleaseLimits) => {
  if (issues === null) return criterion("issues", "absent", "no server, so no issues were read")
  if (issues instanceof Error) return criterion("issues", "unknown", `the issues could not be read: ${issues.message}`)
  const status = issues.length > maxCriticalIssues ? "missed" : "met"
  return criterion("issues", status, count(issues.length, "open critical issue"), issues)
}

const judgeFlakes = (states: States, { flakeBudgetPercent = 5 }: ReleaseLimits) => {
  const flaky = idsOf(states, "isFlaky")
  const budget = Math.floor((states.length * flakeBudgetPercent) / 100)
  const detail = `${flaky.length} flaky or quarantined, with a budget of ${budget}`
  return criterion("flakes", flaky.length > budget ? "missed" : "met", detail, flaky)
}

/** Ship or no ship. A failing test comes before missing evidence, and that before any other criterion. */
export const judgeRelease = (evidence: ReleaseEvidence, limits: ReleaseLimits = {}): ReleaseVerdict => {
  const states = testStates(evidence)
  const suite = judgeSuite(states, evidence)
  const criteria = [suite, judgeImpact(evidence, limits), judgeIssues(evidence, limits), judgeFlakes(states, limits)]
  const having = (status: Criterion["status"]) => criteria.filter((it) => it.status === status)
  const against = [
    ...new Set([...(suite.status === "missed" ? [suite] : []), ...having("unknown"), ...having("missed")])
  ]
  const ship = against.length === 0
  const reasons = (ship ? criteria : [...against, ...having("absent")]).map((it) => it.detail).join("; ")
  return {
    ship,
    head: evidence.head,
    environment: evidence.environment,
    base: evidence.impact?.base ?? null,
    criteria,
    exitCode: ship ? 0 : suite.status === "missed" ? 3 : having("unknown").length > 0 ? 2 : 4,
    exitReason: `${ship ? "Ship" : "Do not ship"}: ${reasons}.`
  }
}
