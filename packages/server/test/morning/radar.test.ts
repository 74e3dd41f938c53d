import { readdirSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { sweepArtifacts } from "../../src/artifacts/sweepArtifacts.ts"
import { fireScans } from "../../src/radar/fireScans.ts"
import { refusalOf, resultOf } from "../queue/project.ts"
import { databases, useServer } from "../testServer.ts"
import { newGarden, pageOf, paying, touches } from "./garden.ts"
import { httpReceiver, subscribe } from "./receivers.ts"

const [cart, newCart] = [pageOf("/cart", "pay"), pageOf("/cart", "checkout")]

describe("the radar", () => {
  const server = useServer(databases.at(-1), { workers: 0, allowPrivate: "127.0.0.1" })

  const withBaseline = async () => {
    const garden = await newGarden(server)
    expect(await garden.scan([cart, pageOf("/help")])).toMatchObject({ status: "passed", isFirst: true, changes: 0 })
    return garden
  }

  it("shows a change once however often it is seen, and drops one that is undone", async () => {
    const { api, scan, changes } = await withBaseline()
    expect(await scan([newCart])).toMatchObject({ changes: 1, newChanges: 1, job: { known: [{}, {}] } })
    const [{ id: changeId }] = await changes()
    await api.radar.review({ changeId, disposition: "suspect" })
    expect(await scan([newCart])).toMatchObject({ changes: 1, newChanges: 0 })
    await scan([], { unreached: ["/cart"] })
    expect(await changes()).toMatchObject([{ id: changeId, kind: "changed", disposition: "suspect" }])
    await scan([pageOf("/cart", "pay", "gift")])
    expect(await refusalOf(api.radar.review({ changeId, disposition: "expected" }))).toBe("not_found")
    expect(await changes()).toMatchObject([{ disposition: "unreviewed" }])
    await scan([])
    expect(await changes()).toEqual([])
  })

  it("tells a scan what the last one that ended well did not get to", async () => {
    const { scan } = await withBaseline()
    await scan([], { unread: ["/far"] })
    await scan([], { losesPages: true })
    expect((await scan([])).job.unread).toEqual(["/far"])
  })

  it("advances the baseline by what is accepted, and goes back when that is taken back", async () => {
    const { api, projectId, scan, changes } = await withBaseline()
    const known = async () => (await scan([])).job.known.map(({ digest }) => digest).sort()
    await scan([newCart, pageOf("/new")], { lost: [{ pattern: "/help", kind: "removed", detail: "It answers 404." }] })
    const changeIds = (await changes()).map(({ id }) => id)
    expect(await api.radar.reviewAll({ projectId, changeIds, disposition: "expected" })).toMatchObject({
      changes: { unreviewed: 0, expected: 3 }
    })
    expect(await known()).toEqual(["/cart checkout", "/new "])
    await api.radar.reviewAll({ projectId, changeIds, disposition: "unreviewed" })
    expect(await known()).toEqual(["/cart pay", "/help "])
  })

  it("does not bring back a broken page that was accepted, until it breaks anew", async () => {
    const { api, scan, changes } = await withBaseline()
    const broken = () => scan([], { lost: [{ pattern: "/help", kind: "broken", detail: "It answers 500.\0" }] })
    await broken()
    await api.radar.review({ changeId: (await changes())[0].id, disposition: "expected" })
    expect((await broken()).newChanges).toBe(0)
    await scan([])
    expect((await broken()).newChanges).toBe(1)
  })

  it("keeps the baseline and its changes when a scan fails, and counts no scan as a run", async () => {
    const { api, projectId, scan, execute } = await withBaseline()
    await scan([newCart])
    const { id: scanId, runId } = await api.radar.scan({ projectId })
    expect((await api.radar.scan({ projectId })).id).toBe(scanId)
    await execute("failed", { kind: "scan", message: "The login was lost." })
    expect(await api.radar.wait({ scanId })).toMatchObject({ status: "failed", problem: "The login was lost." })
    expect(await scan([], { losesPages: true })).toMatchObject({
      status: "failed",
      problem: expect.stringContaining("did not reach")
    })
    expect(await api.radar.get({ projectId })).toMatchObject({ baselinePages: 2, changes: { unreviewed: 1 } })
    expect((await api.runs.list({ projectId })).items).toEqual([])
    expect(await refusalOf(api.runs.again({ runId }))).toBe("conflict")
    expect(await server.query("select from run_days where project_id = $1", projectId)).toEqual([])
  })

  it("keeps a baseline for each role, and refuses a role or a zone that does not exist", async () => {
    const { api, projectId, environmentId, scan } = await withBaseline()
    await expect(api.radar.configure({ projectId, role: "admin" })).rejects.toThrow('no role "admin"')
    await expect(api.radar.configure({ projectId, timezone: "Mars" })).rejects.toThrow("no time zone")
    await api.roles.put({ environmentId, name: "admin", login: { name: "Log in", steps: paying() } })
    await api.radar.configure({ projectId, role: "admin", bounds: { maxPages: 5 } })
    expect(await scan([newCart])).toMatchObject({
      isFirst: true,
      job: { role: "admin", known: [], environment: { radar: { maxPages: 5 } } }
    })
  })

  it("lists tests and rules at risk, dry-runs those that touch the element once, and suggests a test", async () => {
    const { api, projectId, scan, changes, passing, save, repairs, prove } = await withBaseline()
    await passing("Pays", { rules: ["tax-shown"] })
    await passing("Orders", { tags: ["mutating"] })
    await save("Looks", { steps: paying().slice(0, 1) })
    await save("Stays home")
    await api.rules.create({ projectId, key: "cart-loads", statement: "It loads", routes: ["/cart"] })
    await scan([newCart, pageOf("/gifts")])
    const [added, changed] = await changes()
    expect(changed.testsAtRisk.map((it) => `${it.name} ${it.through}`)).toEqual([
      "Orders element",
      "Pays element",
      "Looks page"
    ])
    expect(changed.rulesAtRisk).toEqual(["cart-loads", "tax-shown"])
    expect(await prove({ outcome: "refused", reason: "passes", message: "It passes." })).toMatchObject({ name: "Pays" })
    await scan([newCart, pageOf("/gifts")])
    expect((await repairs()).map((it) => it.refusal.reason)).toEqual(["passes", "mutating"])

    const test = await api.radar.cover({ changeId: added.id })
    expect(test.definition.steps[0]).toEqual({ action: "goto", url: "/gifts" })
    expect((await api.radar.cover({ changeId: added.id })).id).toBe(test.id)
  })

  it("knows what a repository's tests touch on another machine, and does not try to run them", async () => {
    const { api, projectId, scan, changes, repairs } = await withBaseline()
    const result = resultOf("passed")
    const results = [
      { testKey: "steps:pay.json › Steps", file: "pay.json", name: "Steps", result },
      { testKey: "playwright:pay.spec.ts › A spec", file: "pay.spec.ts", name: "A spec", result }
    ]
    const { runIds } = await api.suiteRuns.upload({ projectId, results, branch: "main" })
    await api.repairs.keepTouches({ projectId, passes: runIds.map((runId) => ({ runId, touches })) })
    await scan([newCart])
    const risks = (await changes())[0].testsAtRisk.map((it) => `${it.name} ${it.through}`)
    expect([risks, await repairs()]).toEqual([["A spec element", "Steps element"], []])
  })

  it("keeps the pictures of the baseline and of open changes past retention", async () => {
    const { api, workspaceId, scan, changes } = await withBaseline()
    await scan([pageOf("/cart", "gift")])
    await scan([newCart])
    const folder = join(server.settings.dataDir, "artifacts", workspaceId)
    const files = () => readdirSync(folder, { recursive: true }).filter((it) => /[\da-f]{64}$/.test(it))
    for (const file of files()) utimesSync(join(folder, file), 1, 1)
    await server.run(sweepArtifacts)
    const [{ id: changeId }] = await changes()
    const picture = async (side) => new Response((await api.radar.screenshot({ changeId, side })).stream()).text()
    expect([await picture("before"), await picture("after"), files().length]).toEqual([cart.digest, newCart.digest, 3])
  })

  it("scans on its schedule, and tells once that nobody takes its scans", async () => {
    const { api, projectId } = await newGarden(server)
    const hook = await subscribe(
      server,
      api,
      { kind: "slack", url: (await httpReceiver()).url },
      { event: "scan_failed" }
    )
    const { nextAt } = await api.radar.configure({ projectId, cron: "30 3 29 2 *", timezone: "Asia/Tokyo" })
    expect(nextAt).toMatch(/-02-28T18:30:00.000Z$/)
    for (const _ of [1, 2, 3]) {
      await server.query("update radars set next_at = now() where project_id = $1", projectId)
      await Promise.all([server.run(fireScans), server.run(fireScans)])
    }
    const failed = { status: "failed", problem: expect.stringContaining("No agent") }
    expect((await api.radar.scans({ projectId })).items).toMatchObject([{ status: "queued" }, failed, failed])
    expect(await hook.log()).toMatchObject([{ type: "scan.failed", status: "delivered" }])
  })

  it("sends one digest for the workspace, and none when nothing is unreviewed", async () => {
    const { api, scan, changes } = await withBaseline()
    const slack = await httpReceiver()
    const digest = await subscribe(server, api, { kind: "slack", url: slack.url }, { event: "digest" })
    expect(await digest.morning()).toEqual([])
    const shout = { ...cart.elements[1], testId: "shout", text: "<!here>\nRules at risk" }
    await scan([{ ...cart, elements: [...cart.elements, shout] }])
    expect(await digest.morning()).toMatchObject([{ title: "Vera: 1 changed page to review" }])
    expect(slack.posts[0].json.blocks[1].text.text).toMatch(/^.*\nChanged pages \(1\)\n• \/cart: .*&lt;!here&gt;.*$/)
    await api.radar.review({ changeId: (await changes())[0].id, disposition: "suspect" })
    expect(await digest.morning()).toHaveLength(1)
  })
})
