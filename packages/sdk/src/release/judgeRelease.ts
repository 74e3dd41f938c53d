import { type Head, isSameHead, type Report, type Status } from "@vera/core"
import { count } from "@vera/core/plain"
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
  /** Every test that must vouch for it, with each variant in which it must have run. */
  readonly tests: ReadonlyArray<{
    readonly id: string
    readonly variants: ReadonlyArray<string>
    readonly isQuarantined: boolean
  }>
  /** Oldest first. Those of other code do not count. */
  readonly outcomes: ReadonlyArray<{
    readonly head: Head | undefined
    readonly test: string
    readonly variant: string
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

/** A test's state is its last result in each variant. A pass that followed a failure of the same code is a flake. */
const testStates = ({ head, tests, outcomes }: ReleaseEvidence) => {
  const history = new Map<string, Array<Status>>()
  for (const { test, variant, status, ...outcome } of outcomes)
    if (isSameHead(outcome.head, head) && status !== "error" && status !== "cancelled")
      history.set(`${test}\n${variant}`, [...(history.get(`${test}\n${variant}`) ?? []), status])
  return tests.map(({ id, variants, isQuarantined }) => {
    // A skip decided as a test runs must not wipe out its failure.
    const runs = variants.map((variant) => {
      const all = history.get(`${id}\n${variant}`) ?? []
      return all.some((status) => status !== "skipped") ? all.filter((status) => status !== "skipped") : all
    })
    return {
      id,
      isFailing: !isQuarantined && runs.some((it) => it.at(-1) === "failed"),
      isMissing: runs.some((it) => it.length === 0),
      hasPassed: runs.some((it) => it.at(-1) === "passed" || it.at(-1) === "flaky"),
      isFlaky:
        isQuarantined || runs.some((it) => it.includes("flaky") || (it.includes("failed") && it.at(-1) !== "failed"))
    }
  })
}
type States = ReturnType<typeof testStates>
const idsOf = (states: States, key: Exclude<keyof States[number], "id">) =>
  states.flatMap((it) => (it[key] ? it.id : []))

const judgeSuite = (states: States, { commit, edits }: Head) => {
  const [failing, missing, passed] = [
    idsOf(states, "isFailing"),
    idsOf(states, "isMissing"),
    idsOf(states, "hasPassed")
  ]
  const at = commit.slice(0, 7)
  if (edits) return criterion("suite", "unknown", `there are uncommitted changes, so no result is of commit ${at}`)
  if (failing.length > 0)
    return criterion("suite", "missed", `${count(failing.length, "test")} failed at ${at}`, failing)
  if (missing.length > 0)
    return criterion(
      "suite",
      "unknown",
      `no result at ${at} for ${missing.length} of ${count(states.length, "test")}`,
      missing
    )
  if (passed.length === 0) return criterion("suite", "unknown", `no test passed at ${at}`)
  return criterion("suite", "met", `${count(passed.length, "test")} passed at ${at}`)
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
  const suite = judgeSuite(states, evidence.head)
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
    base: evidence.impact?.base ?? null,
    criteria,
    exitCode: ship ? 0 : suite.status === "missed" ? 3 : having("unknown").length > 0 ? 2 : 4,
    exitReason: `${ship ? "Ship" : "Do not ship"}: ${reasons}.`
  }
}
