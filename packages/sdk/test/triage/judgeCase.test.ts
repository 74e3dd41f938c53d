import * as fc from "effect/FastCheck"
import { expect, it } from "vitest"
import { judgeCase } from "../../src/triage/judgeCase.ts"
import { failureMark } from "../../src/triage/marks.ts"
import { readFailure } from "../../src/triage/readFailure.ts"
import { readHookEdit } from "../../src/triage/readHookEdit.ts"

const none = {
  app: [],
  possible: [],
  test: [],
  touchesServer: false,
  lostSelectors: [],
  lostHooks: [],
  isOnlyHooks: false
}
const inPage = { ...none, app: [{ kind: "code", path: "src/Cart.tsx", detail: "ran Cart" }] }
const inServer = { ...none, app: [{ kind: "code", path: "server/tax.ts", detail: "ran taxOn" }], touchesServer: true }
const inTest = { ...none, test: [{ kind: "test", path: "e2e/a.spec.ts", detail: "the test changed" }] }
const inSettings = {
  ...none,
  possible: [{ kind: "global", path: ".env", detail: "it shapes the app" }],
  touchesServer: true
}
const pay = { kind: "test id", value: "pay", renamedTo: "buy", path: "src/Cart.tsx" }
const renamed = { ...inPage, lostHooks: [pay], isOnlyHooks: true }

const missing = (locator) =>
  `TimeoutError: locator.click: Timeout 500ms exceeded.\nCall log:\n  - waiting for ${locator}`
const wrongValue = "Error: expect(received).toBe(expected)\n\nExpected: 1\nReceived: 2"
const refused = "Error: page.goto: net::ERR_CONNECTION_REFUSED at http://127.0.0.1:1/"
const answered = (outcome, url = "/api/tax") => ({ pageErrors: [], failedRequests: [{ method: "GET", url, outcome }] })
const thrown = { pageErrors: ["TypeError: x is undefined"], failedRequests: [] }
const base = (status, isSameFailure) => ({ commit: "b".repeat(40), status, isSameFailure })

const judge = (recent, { message = wrongValue, ...more } = {}) =>
  judgeCase({
    passedOnRetry: false,
    failure: readFailure({ message }),
    newSymptoms: { pageErrors: [], failedRequests: [] },
    recent,
    sinceBase: recent,
    hasRecovered: false,
    hasPassed: true,
    isBuildStale: false,
    ...more
  })

it.each([
  ["a wrong value after a change", "app-bug", inPage, {}],
  ["a 500 from changed server code", "app-bug", inServer, { newSymptoms: answered("500") }],
  ["a 503 from changed server code", "app-bug", inServer, { newSymptoms: answered("503") }],
  ["a 503 from a server that did not change", "environment", inPage, { newSymptoms: answered("503") }],
  ["a connection that it drops", "environment", inPage, { newSymptoms: answered("net::ERR_EMPTY_RESPONSE") }],
  ["a 500 with no change", "unknown", none, { newSymptoms: answered("500") }],
  ["another host that is down", "environment", none, { newSymptoms: answered("net::ERR_FAILED", "https://a.test/") }],
  ["another host that changed code asks", "unknown", inPage, { newSymptoms: answered("503", "https://a.test/") }],
  ["an app that is down", "environment", none, { message: refused }],
  ["an app that a change may have stopped", "unknown", { ...none, touchesServer: true }, { message: refused }],
  ["a stale build", "environment", inPage, { isBuildStale: true }],
  ["a pass on retry with no change", "flake", none, { passedOnRetry: true }],
  ["a failure that has come and gone before", "flake", none, { hasRecovered: true }],
  ["a known flake that the change reaches", "flake", inPage, { passedOnRetry: true, onBase: base("flaky", true) }],
  ["a pass on retry after a change", "unknown", inPage, { passedOnRetry: true }],
  ["a race on which the test has passed once", "unknown", none, { passedOnRetry: true, sinceBase: inPage }],
  ["a race that throws", "app-bug", inPage, { passedOnRetry: true, newSymptoms: thrown }],
  ["an old race that throws", "unknown", none, { passedOnRetry: true, newSymptoms: thrown }],
  ["the failure of the base", "already-failing", inPage, { onBase: base("failed", true) }],
  ["another failure than that of the base", "unknown", inPage, { onBase: base("failed", false) }],
  ["a crash on top of it", "app-bug", inPage, { onBase: base("failed", true), newSymptoms: thrown }],
  ["a renamed test id", "test-bug", renamed, { message: missing("getByTestId('pay')") }],
  ["a failure at another test id", "unknown", renamed, { message: missing("getByTestId('pay-later')") }],
  [
    "a rename among other edits",
    "unknown",
    { ...renamed, isOnlyHooks: false },
    { message: missing("getByTestId('pay')") }
  ],
  ["a path through changed markup", "unknown", inPage, { message: missing("locator('form > button')") }],
  ["a slip in an edited test", "test-bug", inTest, { message: "ReferenceError: pgae is not defined" }],
  ["an edited test that may have found a bug", "unknown", inTest, {}],
  ["a test that has never passed", "unknown", inPage, { hasPassed: false }]
])("%s is %s", (_, label, changes, more) => expect(judge(changes, more).label).toBe(label))

it("never excuses a change of behaviour that reaches a test which was sound on the base", () => {
  const cases = fc.record({
    message: fc.constantFrom(wrongValue, refused, missing("getByTestId('pay')"), "ReferenceError: a is not defined"),
    newSymptoms: fc.constantFrom(answered("404"), answered("500"), answered("503"), thrown),
    passedOnRetry: fc.boolean(),
    hasRecovered: fc.boolean(),
    hasPassed: fc.boolean(),
    onBase: fc.constantFrom(undefined, base("passed", false), base("flaky", false), base("failed", false))
  })
  const changes = fc.constantFrom(inPage, inServer, inSettings, { ...renamed, possible: inSettings.possible })
  fc.assert(
    fc.property(changes, fc.constantFrom([], inTest.test), cases, (it, test, more) => {
      expect(["flake", "test-bug", "already-failing"]).not.toContain(judge({ ...it, test }, more).label)
    }),
    { seed: 8, numRuns: 500 }
  )
})

it("tells two failures apart by their values, and not by their timing", () => {
  const mark = (received, times) =>
    failureMark({
      message: `Received: ${received}\nTimeout: ${times}00ms\nCall log:\n  - waiting for a\n    ${times} × b`
    })
  expect(mark("$1", 3)).toBe(mark("$1", 9))
  expect(mark("$1", 3)).not.toBe(mark("$2", 3))
})

it.each([
  ["a renamed test id", '<b data-testid="a">x</b>', '<b data-testid="b">x</b>', ["a"], true],
  ["a removed one, with CRLF", '<b\r\n  data-qa="a"\r\n  role="c"\r\n>x</b>', '<b role="c">x</b>', ["a"], true],
  ["a computed one", "<c :test-id=\"'in-' + k\" />", "<c :test-id=\"'to-' + k\" />", ["in-"], true],
  ["a renamed id and its label", '<label for="a"><input id="a">', '<label for="b"><input id="b">', ["a", "a"], true],
  ["a removed element", '<p><b data-testid="a">x</b></p>', "<p></p>", [], false],
  ["a rename and a new text", '<b data-testid="a">x</b>', '<b data-testid="b">y</b>', ["a"], false],
  ["a rename and a lost space", '<b data-testid="a">{j(" ")}</b>', '<b data-testid="b">{j("")}</b>', ["a"], false],
  ["a component's id", '<Item id="a" />', '<Item id="b" />', [], false],
  ["an added class", '<b class="a">', '<b class="a hidden">', [], false]
])("reads %s", (_, before, after, lost, isPure) => {
  const edit = readHookEdit("a.vue", before, after, ["data-qa"])
  expect([edit.lost.map((it) => it.value), edit.isPure]).toEqual([lost, isPure])
})
