import { publishReport, readWorkflow } from "@vera/sdk/github"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { bot, github } from "../../cli/test/github.ts"
import { reportOf, result } from "./reports.ts"

const red = reportOf([result("pays", "failed", { message: "Expected 42" })])
const green = reportOf([result("pays")])
const publish = async (report, job, options) =>
  (await Effect.runPromise(publishReport(report, readWorkflow(job.env), options))).notes.join("\n")
const bodies = (api) => api.comments.map((comment) => comment.body)
const once = (api, wanted, answer) => {
  api.intercept = (method, _, usual) => {
    if (method !== wanted) return undefined
    api.intercept = () => undefined
    return answer(usual)
  }
}

describe("the pull request comment", () => {
  it.each(["app-token", "user-token"])("is edited in place on any page of a long thread, with an %s", async (token) => {
    const api = await github()
    const stranger = { login: "stranger", type: "User" }
    api.add("<!-- vera:check run 99.1 -->\nnot Vera's", stranger)
    for (let count = 0; count < 230; count++) api.add("> <!-- vera:check run 1.1 -->", count % 2 ? stranger : bot)
    await publish(red, api.job({ token }))
    for (let count = 0; count < 120; count++) api.add("later", stranger)
    expect(api.comments[231].body).toContain("❌")
    expect(await publish(green, api.job({ token, runId: 2 }))).toContain("#issuecomment-232")
    expect(api.comments[231].body).toContain("✅")
    expect(api.comments).toHaveLength(352)
    expect(api.comments[0].body).toContain("not Vera's")
  })

  it("is kept apart for each key", async () => {
    const api = await github()
    await publish(red, api.job(), { key: "web-admin" })
    await publish(green, api.job(), { key: "web" })
    expect(bodies(api)).toEqual([expect.stringContaining("❌"), expect.stringContaining("✅")])
  })

  it("is not overwritten by an older run, by its second attempt, or by a run of an earlier push", async () => {
    const api = await github()
    await publish(red, api.job({ runId: 10, attempt: 2 }))
    for (const job of [{ runId: 9 }, { runId: 9, attempt: 3 }, { runId: 10 }, { runId: 11, headSha: "d".repeat(40) }])
      expect(await publish(green, api.job(job))).toContain("Left the comment to a newer run")
    expect(bodies(api)).toEqual([expect.stringContaining("❌")])
  })

  it("stays red when another job of the same run passes", async () => {
    const api = await github()
    await publish(red, api.job())
    const other = { env: { ...api.job().env, RUNNER_NAME: "another" } }
    expect(await publish(green, other)).toContain("its own key")
    expect(bodies(api)).toEqual([expect.stringContaining("❌")])
    await publish(green, api.job())
    expect(bodies(api)).toEqual([expect.stringContaining("✅")])
  })

  it("stays one when two runs create it at once", async () => {
    const api = await github()
    once(api, "POST", (usual) => api.add("<!-- vera:check run 1.1 -->\nolder") && usual())
    await publish(green, api.job({ runId: 2 }))
    expect(bodies(api)).toEqual([expect.stringContaining("✅")])
  })

  it("is not made twice when GitHub's answer is lost", async () => {
    const api = await github()
    once(api, "POST", (usual) => usual() && [502, { message: "Bad gateway" }])
    expect(await publish(red, api.job())).toContain("Commented at")
    expect(api.comments).toHaveLength(1)
  })

  it.each([
    [429, () => ({ "retry-after": "1" })],
    [403, () => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.ceil(Date.now() / 1000) + 1}` })]
  ])("waits out a %d rate limit, and then yields to a run that wrote meanwhile", async (status, headers) => {
    const api = await github()
    const comment = api.add("<!-- vera:check run 1.1 -->\nfirst")
    once(api, "PATCH", () => {
      comment.body = "<!-- vera:check run 3.1 -->\nnewest"
      return [status, { message: "API rate limit exceeded" }, headers()]
    })
    expect(await publish(green, api.job({ runId: 2 }))).toContain("newer run")
    const limited = api.requests.findIndex(({ method }) => method === "PATCH")
    expect(api.requests[limited + 1].atMs - api.requests[limited].atMs).toBeGreaterThanOrEqual(990)
    expect(comment.body).toContain("newest")
  })

  it("gives up at once on a limit that lasts longer than a job should wait", async () => {
    const api = await github()
    api.intercept = () => [403, { message: "API rate limit exceeded" }, { "retry-after": "3000" }]
    expect(await publish(red, api.job())).toContain("rate limit exceeded")
    expect(api.requests).toHaveLength(1)
  })

  it.each([
    ["fork-token", "pull-requests: write"],
    ["wrong-token", "GitHub answered 401"],
    ["", "GITHUB_TOKEN is not set"]
  ])("falls back to the summary with the token %j", async (token, why) => {
    const api = await github()
    const job = api.job({ token })
    const notes = await publish(red, job)
    expect(notes).toContain(why)
    expect(notes).not.toContain("-token")
    expect(job.summary()).toContain("Expected 42")
    expect(api.comments).toEqual([])
  })

  it("fits, however many tests fail and however long their messages are", async () => {
    const api = await github()
    const long = (at) => result(`${"€_".repeat(3000)}${at}`, "failed", { message: "€".repeat(50_000) })
    await publish(reportOf(Array.from({ length: 500 }, (_, at) => long(at))), api.job())
    expect(Buffer.byteLength(api.comments[0].body)).toBeLessThan(65_536)
    expect(api.comments[0].body).toMatch(/And 4\d\d more failures/)
  })
})
