import { expect, it } from "vitest"
import { declaredLines } from "../src/listing/declaredLines.ts"

const spec = `import { test } from "@playwright/test"

test('it\\'s first', () => {})
test.describe("twice", () => {
  test.skip("twice", () => {})

  test(
    "twice", () => {})
  for (const name of ["computed"]) test(name, () => {})
})`

it("places tests that Playwright lists at their compiled lines", () => {
  const listed = [
    ["it's first", 2],
    ["twice", 4],
    ["twice", 5],
    ["computed", 6]
  ].map(([title, line]) => ({ title, line }))
  expect(declaredLines(spec, listed)).toEqual([3, 5, 7, 6])
})
