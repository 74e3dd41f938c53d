import { judgeRelease } from "@vera/sdk"
import * as fc from "effect/FastCheck"
import { describe, expect, it } from "vitest"
import { head } from "./reports.ts"

const ids = Array.from({ length: 20 }, (_, at) => `t${at}`)
const outcome = (test, status = "passed", more = {}) => ({ head, test, variant: "chromium", status, ...more })
const passes = ids.map((id) => outcome(id))
const tests = ids.map((id) => ({ id, variants: ["chromium"], isQuarantined: false }))
const impact = { base: { ref: "v1", commit: "b" }, changes: [], rules: [] }
const judge = (more, limits) => judgeRelease({ head, tests, outcomes: passes, impact, issues: null, ...more }, limits)
const uncovered = { ...impact, rules: [{ id: "tax", status: "uncovered" }] }
const quarantining = (amount) => tests.map((test, at) => ({ ...test, isQuarantined: at < amount }))

describe("the release verdict", () => {
  it("ships, and says that there were no issues to read", () => {
    expect(judge()).toMatchObject({ ship: true, exitCode: 0, exitReason: expect.stringContaining("no server") })
  })

  it.each([
    ["a failing test", { outcomes: [...passes, outcome("t3", "failed")] }, 3],
    [
      "a failure that a later skip follows",
      { outcomes: [...passes, outcome("t3", "failed"), outcome("t3", "skipped")] },
      3
    ],
    ["a failing test and missing results", { outcomes: [outcome("t3", "failed")] }, 3],
    ["results of another commit", { outcomes: passes.map((it) => ({ ...it, head: { commit: "d" } })) }, 2],
    ["results with uncommitted edits", { outcomes: passes.map((it) => ({ ...it, head: { ...head, edits: "e" } })) }, 2],
    ["uncommitted edits now", { head: { ...head, edits: "e" } }, 2],
    ["a browser in which a test has not run", { tests: [{ ...tests[0], variants: ["chromium", "webkit"] }] }, 2],
    ["passes in another environment", { tests: tests.map((it) => ({ ...it, environments: ["eu"] })) }, 2],
    [
      "a failure that a pass in another environment follows",
      { outcomes: [outcome("t3", "failed", { environment: "eu" }), ...passes] },
      3
    ],
    [
      "a server's test that could not run in one of its environments",
      { outcomes: [...passes, outcome("t3", "error", { environment: "eu" })] },
      2
    ],
    ["a cancelled test", { outcomes: [...passes.slice(1), outcome("t0", "cancelled")] }, 2],
    ["nothing but skipped tests", { outcomes: ids.map((id) => outcome(id, "skipped")) }, 2],
    ["no tests", { tests: [] }, 2],
    ["issues that cannot be read", { issues: new Error("down"), impact: uncovered }, 2],
    ["no impact report", { impact: undefined }, 2],
    ["an uncovered rule", { impact: uncovered }, 4],
    ["an open critical issue", { issues: ["Checkout loses orders"] }, 4],
    [
      "failures that were rerun until they passed",
      { outcomes: [outcome("t1", "failed"), outcome("t2", "failed"), ...passes] },
      4
    ],
    ["too many tests in quarantine", { tests: quarantining(2) }, 4],
    [
      "a failure in quarantine, within the budget",
      { tests: quarantining(1), outcomes: [...passes, outcome("t0", "failed")] },
      0
    ]
  ])("judges %s", (_, evidence, exitCode) => {
    expect(judge(evidence)).toMatchObject({ exitCode, ship: exitCode === 0 })
  })

  it("names the tests that were skipped", () => {
    const [suite] = judge({ outcomes: [outcome("t0", "skipped"), ...passes.slice(1)] }).criteria
    expect(suite).toMatchObject({ status: "met", detail: expect.stringContaining("1 skipped"), items: ["t0"] })
  })

  it("takes its thresholds from the settings", () => {
    expect(
      judge({ impact: uncovered, tests: quarantining(2) }, { maxUncoveredRules: 1, flakeBudgetPercent: 10 }).ship
    ).toBe(true)
    const changes = [{ path: "a.ts", effect: "unreached", unreached: [] }]
    expect(judge({ impact: { ...impact, changes } }, { maxUnreachedFiles: 0 }).exitCode).toBe(4)
  })

  it("never ships without a pass or a skip of each test at this commit", () => {
    const statuses = fc.constantFrom("passed", "failed", "flaky", "error", "skipped", "cancelled")
    const any = fc.tuple(
      fc.constantFrom("t0", "t1"),
      statuses,
      fc.record({ head: fc.constantFrom(head, { commit: "d" }) })
    )
    const holds = (drawn) => {
      const outcomes = drawn.map((parts) => outcome(...parts))
      const isVouched = (id) =>
        outcomes.some((it) => it.test === id && it.head === head && /passed|flaky|skipped/.test(it.status))
      return (
        !judge({ tests: tests.slice(0, 2), outcomes }, { flakeBudgetPercent: 100 }).ship ||
        ["t0", "t1"].every(isVouched)
      )
    }
    expect(fc.check(fc.property(fc.array(any), holds), { seed: 8 }).failed).toBe(false)
  })
})
