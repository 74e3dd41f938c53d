import { describe, expect, it } from "vitest"
import { useServer } from "../testServer.ts"
import { home, newProject, resultOf } from "./project.ts"

const server = useServer("embedded", { workers: 0 })
const commit = (digit) => `${digit}`.repeat(40)

const failing = (more = {}) => ({
  attempts: [
    {
      durationMs: 1,
      steps: [{ path: ["steps", 0], depth: 0, title: "expect total", status: "failed", atMs: 0, durationMs: 1 }],
      artifacts: [],
      failure: {
        ...{ kind: "assertion", step: 0, message: "The text differs" },
        ...{ nearMisses: [], pageErrors: [], consoleErrors: [], failedRequests: [], ...more }
      }
    }
  ]
})
const request = (url, outcome) => failing({ failedRequests: [{ method: "POST", url, outcome }] })

describe("the triage of a server's run", () => {
  const historyOf = async (...runs) => {
    const { api, leases, save } = await newProject(server)
    const testId = await save()
    const ids = []
    for (const [status, { isEdited, ...build }, result = failing()] of runs) {
      if (isEdited) await api.tests.update({ testId, revision: 1, definition: { name: "New", steps: home } })
      ids.push((await api.runs.start({ testId, ...build })).id)
      await leases.finish(await leases.take(0), resultOf(status, status === "passed" ? {} : result))
    }
    return { ids, triageOf: (at) => api.runs.triage({ runId: ids.at(at) }) }
  }
  const [first, second] = [{ commit: commit(1) }, { commit: commit(2) }]

  it("blames the app for a new server error, and names the last pass", async () => {
    const { ids, triageOf } = await historyOf(
      ["passed", first],
      ["failed", second, request("http://app.test/pay", "500")]
    )
    expect(await triageOf(1)).toMatchObject({
      triage: { label: "app-bug", cause: "POST /pay answers 500" },
      lastPass: { id: ids[0] }
    })
    expect(await triageOf(0)).toEqual({ triage: null, lastPass: null })
  })

  it("calls a pass on a retry a flake with no commit named, once it has come and gone before", async () => {
    const { triageOf } = await historyOf(["flaky", {}], ["flaky", {}], ["passed", {}], ["flaky", {}])
    expect([(await triageOf(1)).triage.label, (await triageOf(3)).triage.label]).toEqual(["unknown", "flake"])
  })

  it.each([
    ["flake", "passes on a retry where it passed before", ["passed", first], ["flaky", first]],
    ["flake", "fails between passes on one commit", ["passed", first], ["failed", first], ["passed", first]],
    ["unknown", "fails once where it passed before", ["passed", first], ["failed", first]],
    ["unknown", "passes on a retry after a new commit", ["passed", first], ["flaky", second]],
    ["unknown", "passes on a retry with no commit named", ["passed", {}], ["flaky", {}]],
    ["unknown", "passes on a retry with uncommitted edits", ["passed", first], ["flaky", { ...first, isDirty: true }]],
    ["unknown", "passes on a retry after an edit", ["passed", first], ["flaky", { ...first, isEdited: true }]],
    ["unknown", "passes again only on a later commit", ["passed", first], ["failed", first], ["passed", second]],
    ["already-failing", "fails on a branch as on main", ["failed", first], ["failed", { ...second, branch: "b" }]],
    [
      "environment",
      "gets a 503 on an unchanged app",
      ["passed", first],
      ["failed", first, request("http://app.test/a", "503")]
    ],
    ["unknown", "fails once with no commit named", ["passed", {}], ["failed", {}]],
    ["app-bug", "keeps failing with no commit named", ["passed", {}], ["failed", {}], ["failed", {}]],
    ["unknown", "keeps failing after an edit", ["passed", {}], ["failed", { isEdited: true }], ["failed", {}]],
    [
      "unknown",
      "keeps losing its element",
      ["passed", {}],
      ...Array(2).fill(["failed", {}, failing({ kind: "target-missing" })])
    ],
    [
      "unknown",
      "keeps losing a request",
      ["passed", {}],
      ...Array(2).fill(["failed", {}, request("http://app.test/a", "net::ERR_FAILED")])
    ],
    ["unknown", "cannot reach a tracker", ["passed", first], ["failed", first, request("http://ads.test/a", "503")]]
  ])("says %s of a test that %s", async (label, _, ...runs) => {
    const { triageOf } = await historyOf(...runs)
    expect((await triageOf(1)).triage.label).toBe(label)
  })
})
