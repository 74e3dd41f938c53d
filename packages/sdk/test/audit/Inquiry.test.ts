import { Effect, FastCheck } from "effect"
import { expect, test } from "vitest"
import { Inquiry } from "../../src/audit/Inquiry.ts"
import { Trial } from "../../src/audit/Trial.ts"

const names = [..."abcdefghijkl"]

/** Investigates faults in a made-up suite. `statusOf` can overrule what a fault's `breaks` imply. */
const investigate = async (faults, statusOf = () => undefined) => {
  const trials = faults.map(({ selects, needs = "", ...rest }, index) => {
    const fault = { id: `${index}`, path: `${index}.ts`, edits: [{ path: `${index}.ts`, text: "" }], ...rest }
    return new Trial(fault, new Set([...selects, ...needs]), new Set(selects))
  })
  const tests = new Set(names)
  const runs = []
  const run = (planted, chosen, isEnough = () => false) =>
    Effect.sync(() => {
      const statuses = new Map()
      runs.push(statuses)
      if (planted.some((it) => it.breaksBuild)) return undefined
      for (const name of chosen) {
        const isBroken = planted.some((it) => it.breaks.includes(name))
        statuses.set(name, statusOf(name, planted, statuses, runs.length) ?? (isBroken ? "failed" : "passed"))
        if (isEnough(statuses)) break
      }
      return statuses
    })
  const inquiry = new Inquiry(trials, tests, run, () => {})
  await Effect.runPromise(inquiry.complete)
  const missed = trials.map((it) => [...it.missed.keys()].sort().join(""))
  return { trials, tests, runs, missed, flaky: [...inquiry.flaky] }
}

test("finds exactly the misses and the caught faults that running each fault alone would", () => {
  const some = (maxLength) => FastCheck.subarray(names, { maxLength })
  const fault = FastCheck.record({ selects: FastCheck.oneof(some(3), some(12)), breaks: some(3) })
  return FastCheck.assert(
    FastCheck.asyncProperty(FastCheck.array(fault, { minLength: 1, maxLength: 12 }), async (faults) => {
      const { trials, missed } = await investigate(faults)
      expect(missed).toEqual(faults.map((it) => it.breaks.filter((name) => !it.selects.includes(name)).join("")))
      expect(trials.map((it) => it.broken().size > 0)).toEqual(faults.map((it) => it.breaks.length > 0))
      expect(trials.flatMap((it) => names.filter((name) => it.isOpen(name)))).toEqual([])
    }),
    { seed: 7, numRuns: 500 }
  )
})

test("a miss is not hidden by another fault that selects and breaks the same test", async () => {
  const { missed } = await investigate([
    { selects: "a", breaks: "a" },
    { selects: "b", breaks: "ab" }
  ])
  expect(missed).toEqual(["", "a"])
})

test("faults that select nothing share one run", async () => {
  const { runs } = await investigate(Array.from({ length: 30 }, () => ({ selects: "", breaks: "" })))
  expect(runs).toHaveLength(1)
})

test("faults with disjoint selections share a run, though they need the same setup", async () => {
  const faults = names.slice(1).map((name) => ({ selects: name, needs: "a", breaks: name < "c" ? name : "" }))
  expect((await investigate(faults)).runs.map((it) => it.size)).toEqual([12, 1])
})

test("a fault that selects every test runs only until one fails", async () => {
  const { runs } = await investigate([{ selects: names, breaks: "bcd" }])
  expect(runs.map((it) => it.size)).toEqual([2])
})

test("a flaky failure is no miss, and a test that fails without any fault is set aside", async () => {
  const { missed, flaky, tests } = await investigate(
    [{ selects: "a", breaks: "a" }],
    (name, _planted, _earlier, run) => (name === "c" || (name === "b" && run === 1) ? "failed" : undefined)
  )
  expect({ missed, flaky, isKept: tests.has("c") }).toEqual({ missed: [""], flaky: ["b"], isKept: false })
})

test("a test that fails only after another has run is a miss, and is told apart", async () => {
  const faults = [
    { selects: "", breaks: "", pollutes: true },
    { selects: "", breaks: "" }
  ]
  const { trials } = await investigate(faults, (name, planted, earlier) =>
    name === "d" && earlier.has("c") && planted.some((it) => it.pollutes) ? "failed" : undefined
  )
  expect(trials.map((it) => [...it.missed])).toEqual([[["d", "after-others"]], []])
})

test("a fault that breaks the build spoils no other, and is a miss only if it selects nothing", async () => {
  const { trials, missed } = await investigate([
    { selects: "a", breaks: "a" },
    { selects: "b", breaks: "", breaksBuild: true },
    { selects: "", breaks: "", breaksBuild: true }
  ])
  expect(trials.map((it) => it.isUnbuildable)).toEqual([false, true, true])
  expect([...trials[0].broken()]).toEqual(["a"])
  expect(missed).toEqual(["", "", names.join("")])
})

test("a test that never runs to an end stays an open question", async () => {
  const { trials } = await investigate([{ selects: "a", breaks: "" }], (name) =>
    name === "k" ? "cancelled" : undefined
  )
  expect(names.filter((name) => trials[0].isOpen(name))).toEqual(["k"])
})
