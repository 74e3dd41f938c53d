import { describe, expect, it } from "vitest"
import { refusalOf } from "../queue/project.ts"
import { databases, useServer } from "../testServer.ts"
import { lostLocator, newGarden, paying, proven, touches } from "./garden.ts"

const flagged = proven([{ kind: "name", message: "Its name changed." }])

describe("repairs on a server", () => {
  const server = useServer(databases.at(-1), { workers: 0 })

  const withProposal = async (repair?) => {
    const garden = await newGarden(server)
    const testId = await garden.passing()
    const runId = await garden.fail(testId)
    await garden.api.repairs.propose({ runId })
    const { repairId, ...proposal } = await garden.prove(repair)
    const steps = async () => (await garden.api.tests.get({ testId })).definition.steps
    return { ...garden, testId, runId, repairId, proposal, steps }
  }

  it("change a test only on approval, with a version and an audit, and can be undone for good", async () => {
    const { api, projectId, testId, runId, repairId, proposal, steps, prove } = await withProposal()
    expect(proposal).toMatchObject({ status: "staged", work: { touches }, failedRunId: runId })
    expect([(await api.repairs.propose({ runId })).id, await steps()]).toEqual([repairId, paying()])
    await api.repairs.approve({ repairId })
    expect(await steps()).toEqual(paying("checkout"))
    expect((await api.tests.versions({ testId })).items[0]).toMatchObject({
      revision: 2,
      note: "Repaired: pay → checkout"
    })
    expect((await api.audit.list({})).items[0]).toMatchObject({ action: "repairs.approve", details: { repairId } })
    expect(await refusalOf(api.repairs.approve({ repairId }))).toBe("conflict")

    const { audit } = await api.repairs.undo({ repairId })
    expect([audit.map(({ status }) => status), await steps()]).toEqual([["staged", "applied", "undone"], paying()])
    await api.repairs.propose({ runId })
    expect(await prove()).toMatchObject({ status: "refused", refusal: { reason: "rejected" } })
    expect((await api.runs.list({ projectId })).items.map(({ status }) => status)).toEqual(["failed", "passed"])
  })

  it("do not return once rejected", async () => {
    const { api, runId, repairId, prove } = await withProposal()
    await api.repairs.reject({ repairId })
    await api.repairs.propose({ runId })
    expect((await prove()).refusal).toEqual({ reason: "rejected", message: "bootstrap has rejected it." })
  })

  it("are void after an edit, even one made during the proof, and after the test passes again", async () => {
    const { api, testId, runId, repairId, prove, execute } = await withProposal()
    const edit = (revision) =>
      api.tests.update({ testId, revision, definition: { name: `${revision}`, steps: paying() } })
    await edit(1)
    await expect(api.repairs.approve({ repairId })).rejects.toThrow("void")
    await api.repairs.propose({ runId })
    await edit(2)
    expect((await prove()).status).toBe("void")

    await api.repairs.propose({ runId })
    const third = await prove()
    await api.runs.start({ testId })
    await execute("passed", { touches })
    expect([third.status, (await api.repairs.get({ repairId: third.id })).status]).toEqual(["staged", "void"])
  })

  it("need a person when flagged", async () => {
    const { api, workspaceId, repairId } = await withProposal(flagged)
    await expect(api.repairs.approve({ repairId })).rejects.toThrow("A person must approve it. Its name changed.")
    expect((await (await server.person(workspaceId)).api.repairs.approve({ repairId })).status).toBe("applied")
  })

  it("are refused when the proof does not fit the test, or was cancelled", async () => {
    const [change] = proven().changes
    const { api, runId, proposal } = await withProposal({
      outcome: "proven",
      changes: [{ ...change, path: ["steps", 2, "text"] }]
    })
    expect(proposal.refusal.reason).toBe("cannot-run")
    const { id: repairId, proofRunId } = await api.repairs.propose({ runId })
    await api.runs.cancel({ runId: proofRunId })
    expect((await api.repairs.wait({ repairId })).refusal.message).toBe("bootstrap cancelled it.")
  })

  it("run a mutating test only with leave, and then once only", async () => {
    const { api, passing, fail, leases } = await newGarden(server)
    const runId = await fail(await passing("Orders", { tags: ["mutating"] }))
    expect(await api.repairs.propose({ runId })).toMatchObject({ proofRunId: null, refusal: { reason: "mutating" } })
    await api.repairs.propose({ runId, mayMutate: true })
    expect(await leases.take(0)).toMatchObject({ isOnceOnly: true, work: { mayMutate: true } })
  })

  it("are applied by auto-repair alone, which leaves flagged ones to a person and says so", async () => {
    const { api, projectId, passing, fail, prove, repairs } = await newGarden(server)
    const [plain, renamed] = [await passing("Plain"), await passing("Renamed")]
    expect((await api.repairs.setAuto({ projectId, isOn: true })).notice).toContain("Auto-repair tends this project")
    const runId = await fail(plain)
    expect((await api.repairs.propose({ runId })).isAutomatic).toBe(true)
    expect(await prove()).toMatchObject({ status: "applied", audit: [{}, { by: "Auto-repair" }] })
    expect((await api.repairs.propose({ runId })).status).toBe("applied")
    await fail(renamed)
    expect(await prove(flagged)).toMatchObject({ status: "staged", needsPerson: true })
    expect([(await repairs()).length, (await api.repairs.queue({ projectId })).staged]).toEqual([2, 1])
  })

  it("of a repository's test wait for `fix`, and rest on the default branch's pass", async () => {
    const { api, projectId, execute, prove } = await newGarden(server)
    const file = ".vera/tests/pay.json"
    const tests = [{ testKey: `steps:${file}`, file, definition: { name: "Pays", steps: paying() } }]
    const run = async (branch, status, more) => {
      await api.suiteRuns.start({ projectId, tests, branch })
      return (await execute(status, more)).runId
    }
    const passed = await run("main", "passed", { touches })
    await run("draft", "passed", { touches: { ...touches, elements: [] } })
    await api.repairs.propose({ runId: await run("main", "failed", lostLocator) })
    const { repairId, work } = await prove()
    expect(work.touches).toEqual(touches)
    expect(await api.repairs.touches({ projectId, testKey: tests[0].testKey })).toEqual({ touches })
    expect(JSON.stringify(await api.runs.get({ runId: passed }))).not.toContain("fingerprint")
    expect(await refusalOf(api.repairs.close({ repairId, status: "applied" }))).toBe("conflict")
    expect(await api.repairs.approve({ repairId })).toMatchObject({ status: "approved", file, testId: null })
    expect((await api.repairs.close({ repairId, status: "applied" })).status).toBe("applied")
    await expect(api.repairs.undo({ repairId })).rejects.toThrow("Undo it in the repository")
  })
})
