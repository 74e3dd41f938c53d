import { FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { gravest, testId } from "../src/index.ts"

it("a failure outranks an incomplete run, which outranks a gap, in any order", () => {
  const verdicts = fc.array(fc.constantFrom(0, 2, 3, 4), { minLength: 1 })
  fc.assert(
    fc.property(verdicts, (codes) => {
      const { exitCode } = gravest(...codes.map((code) => ({ exitCode: code, exitReason: "" })))
      expect(exitCode).toBe([3, 2, 4, 0].find((code) => codes.includes(code)))
    }),
    { seed: 7 }
  )
})

it("tests with different title paths have different ids", () => {
  const titles = fc.array(fc.string({ unit: fc.constantFrom("a", " ", "›", " › ", "\\"), maxLength: 3 }), {
    minLength: 1,
    maxLength: 3
  })
  const distinct = new Map(fc.sample(titles, { seed: 7, numRuns: 3000 }).map((path) => [JSON.stringify(path), path]))
  expect(new Set(Array.from(distinct.values(), (path) => testId("playwright", "a.spec.ts", path))).size).toBe(
    distinct.size
  )
})
