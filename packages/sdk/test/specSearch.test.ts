import { Scripts } from "@vera/impact/source"
import { expect, it } from "vitest"
import { SpecSearch } from "../src/repair/specs/SpecSearch.ts"

const file = "a.spec.ts"
const source = `page.getByTestId("bell")\npage.getByTestId("door")\npage.getByTestId(name)\n`
const lines = { bell: 1, door: 2, computed: 3 }
const noSymptoms = { pageErrors: [], failedRequests: [] }
const checks = { kind: "assertion", call: "expect", links: [] }

const button = (name, testId) => {
  const [line, text] = [lines[name], `Press the ${name}`]
  const box = { x: 8, y: 200 * line, width: 90, height: 20 }
  return { tag: "button", role: "button", text, accessibleName: text, testId, xpath: `/html[1]/button[${line}]`, box }
}
const useOf = (name, testId, { kind = "action", call = "click", count = 1 } = {}) => {
  const [selector, site] = [`internal:testid=[data-testid="${testId}"s]`, { file, line: lines[name], column: 6 }]
  return { kind, call, url: "/", links: [{ selector, site, count, element: count ? button(name, testId) : undefined }] }
}
const used = (name, more) => useOf(name, name, more)
const mended = (name) => useOf(name, `new-${name}`)
const lost = (name) => {
  const candidates = Object.keys(lines).map((it) => button(it, `new-${it}`))
  const testIdAttribute = { read: "data-testid", configured: "data-testid" }
  return { ...used(name, { count: 0 }), survey: { hasFailed: true, candidates, found: [[]], testIdAttribute } }
}

/** Takes a test's last pass, then its run in each round, of which those that end at a lost locator fail. */
const conclude = async (uses, ...rounds) => {
  const scripts = new Scripts({ read: () => source, resolve: () => undefined })
  const search = new SpecSearch({ scripts, loads: () => true, allUses: () => uses ?? [] })
  const test = { id: "a", file, titlePath: ["a"] }
  const subject = { id: "a", test, pass: uses && { version: 1, uses, usualSymptoms: [] } }
  for (const uses of rounds) {
    const outcome = { status: uses.at(-1).survey ? "failed" : "passed", message: "Timeout" }
    await search.consider(subject, { outcome, uses, symptoms: noSymptoms, origins: [] }, search.mends.length)
  }
  const [{ refusal, proven }] = search.conclude([test], [subject])
  return refusal?.reason ?? proven.splices.map(({ after }) => after)
}

it("mends one locator after another, until the test passes", async () => {
  const rounds = [[lost("bell")], [mended("bell"), lost("door")], [mended("bell"), mended("door"), checks]]
  expect(await conclude([used("bell"), used("door"), checks], ...rounds)).toEqual(['"new-bell"', '"new-door"'])
})

it("refuses a locator that no assertion follows", async () => {
  expect(await conclude([checks, used("bell")], [checks, lost("bell")], [checks, mended("bell")])).toBe(
    "asserts-nothing"
  )
})

it("refuses a locator that a negative assertion shares", async () => {
  const isGone = used("bell", { kind: "absence", call: "to.be.hidden", count: 0 })
  expect(await conclude([used("bell"), isGone], [lost("bell")])).toBe("negative-assertion")
})

it("refuses a computed locator", async () => {
  expect(await conclude([used("computed"), checks], [lost("computed")])).toBe("not-editable")
})

it("refuses a test that has never passed here", async () => {
  expect(await conclude(undefined, [lost("bell")])).toBe("no-record")
})
