import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as fc from "effect/FastCheck"
import { describe, expect, it, onTestFinished } from "vitest"
import { restoreTickets } from "../../src/queue/QueueUpkeep.ts"
import { databases, useServer } from "../testServer.ts"
import { newProject, refusalOf, resultOf } from "./project.ts"

const sessionOf = (value) => ({
  cookies: [],
  origins: [{ origin: "http://app.test", localStorage: [{ name: "t", value }] }]
})

describe.each(databases)("on %s", (database) => {
  const server = useServer(database, { workers: 0 })

  describe.each([
    ["SQL", "server"],
    ["HTTP", "agent"]
  ])("leases over %s", (_, runTarget) => {
    const project = async (settings = {}) => {
      const made = await newProject(server, { runTarget, ...settings })
      // The server's workers have one queue for every workspace.
      onTestFinished(() => made.api.projects.remove({ projectId: made.projectId }))
      return made
    }

    it("wakes a waiting executor, and gives each run to one only", async () => {
      const { api, projectId, leases, save, start } = await project()
      expect(await leases.take(0)).toBeUndefined()
      const waiting = leases.take(50_000)
      const runId = await start()
      expect(await waiting).toMatchObject({ runId, work: { kind: "steps", job: { test: { name: "A test" } } } })

      await api.suiteRuns.start({ projectId, testIds: [await save("a"), await save("b"), await save("c")] })
      expect(await leases.queued()).toBe(3)
      const taken = await Promise.all(Array.from({ length: 6 }, () => leases.take(0)))
      expect(taken.flatMap((lease) => lease?.name ?? []).sort()).toEqual(["a", "b", "c"])
    })

    it("refuses everything from a lease that was lost, and keeps the result of the one that was not", async () => {
      const { leases, start, read, lapse } = await project()
      const runId = await start()
      const lost = await leases.take(0)
      await lapse(runId)
      const current = await leases.take(0)
      for (const call of ["renew", "release", "secrets", "role", "lockRole"])
        expect(await refusalOf(leases[call](lost))).toBe("lease_lost")
      expect(await refusalOf(leases.finish(lost, resultOf("passed")))).toBe("lease_lost")
      await leases.finish(current, resultOf("failed"))
      await leases.finish(current, resultOf("passed"))
      expect(await read(runId)).toMatchObject({
        status: "failed",
        deliveries: [{ outcome: "lapsed" }, { outcome: "finished" }]
      })
    })

    it("gives each executor who asks its next run with its result, past the tickets of runs that are gone", async () => {
      const { api, projectId, leases, save } = await project()
      const testIds = await Promise.all([..."abcdefg"].map((name) => save(name)))
      const { id: suiteRunId } = await api.suiteRuns.start({ projectId, testIds })
      const first = await Promise.all([1, 2, 3].map(() => leases.take(0)))
      const [gone] = (await api.suiteRuns.runs({ suiteRunId, status: "queued" })).items
      await server.query("delete from runs where id = $1", gone.id)
      const finish = (held, takesNext) =>
        Promise.all(held.map((it) => leases.finish(it, resultOf("passed"), takesNext)))
      const second = await finish(first, true)
      expect(new Set([...first, ...second].map(({ runId }) => runId)).size).toBe(6)
      expect(await finish(second, true)).toEqual([undefined, undefined, undefined])
      expect((await api.suiteRuns.get({ suiteRunId })).counts).toMatchObject({ total: 7, passed: 6 })
    })

    it("hands a run out three times at most", async () => {
      const { leases, start, read, lapse } = await project()
      const runId = await start()
      await leases.release(await leases.take(0))
      await lapse((await leases.take(0)).runId)
      await lapse((await leases.take(0)).runId)
      expect(await leases.take(0)).toBeUndefined()
      const run = await read(runId)
      expect(run).toMatchObject({ status: "error", message: expect.stringContaining("3 times") })
      expect(run.deliveries.map(({ outcome }) => outcome)).toEqual(["released", "lapsed", "lapsed"])
    })

    it("hands a mutating test out again only if it had not started", async () => {
      const { leases, start, read, lapse } = await project()
      const runId = await start({ tags: ["mutating"] })
      await lapse((await leases.take(0)).runId)
      await leases.renew(await leases.take(0))
      await lapse(runId)
      expect(await leases.take(0)).toBeUndefined()
      expect(await read(runId)).toMatchObject({ status: "error", message: expect.stringContaining('"mutating"') })
    })

    it("releases the job's secrets and its one role, only while the run lasts", async () => {
      const { api, environmentId, leases, start, read } = await project()
      await api.secrets.put({ environmentId, name: "PASSWORD", value: "open sesame" })
      for (const name of ["member", "admin"]) await api.roles.put({ environmentId, name, session: sessionOf(name) })
      const runId = await start({ role: "member" })
      const lease = await leases.take(0)
      expect(JSON.stringify([lease, await read(runId)])).not.toContain("sesame")
      expect(await leases.secrets(lease)).toEqual({ PASSWORD: "open sesame" })
      expect(await leases.role(lease)).toMatchObject({ name: "member", session: sessionOf("member") })
      await leases.finish(lease, resultOf("passed"))
      expect(await refusalOf(leases.secrets(lease))).toBe("lease_lost")
    })

    it("withholds secrets from a base URL that the run brought, and still runs a test that needs none", async () => {
      const { api, environmentId, leases, start } = await project()
      await api.secrets.put({ environmentId, name: "PASSWORD", value: "open sesame" })
      await start({ steps: [{ action: "goto", url: "/{{secret.PASSWORD}}" }] }, { baseUrl: "http://preview.test" })
      expect(await refusalOf(leases.secrets(await leases.take(0)))).toBe("secret_refused")
      await start({}, { baseUrl: "http://preview.test" })
      expect(await leases.secrets(await leases.take(0))).toEqual({})
    })

    it("lets one run at a time renew a role, and saves the first renewal for all", async () => {
      const { api, environmentId, leases, start, lapse } = await project({ role: "member" })
      await api.roles.put({ environmentId, name: "member", session: sessionOf("old") })
      await Promise.all([start(), start()])
      const [first, second] = [await leases.take(0), await leases.take(0)]
      const role = await leases.role(first)
      expect([await leases.lockRole(first), await leases.lockRole(second)]).toEqual([true, false])
      const renewed = (value) => ({ ...role, session: sessionOf(value), capturedAtMs: role.capturedAtMs + 1 })
      await leases.refreshRole(first, renewed("new"), role.capturedAtMs)
      await leases.unlockRole(first)
      expect(await leases.lockRole(second)).toBe(true)
      await leases.refreshRole(second, renewed("late"), role.capturedAtMs)
      expect((await leases.role(second)).session).toEqual(sessionOf("new"))
      await lapse(second.runId)
      expect(await leases.lockRole(first)).toBe(true)
    })

    it("keeps a role to its environment's origin, and keeps the check that its login yields", async () => {
      const { api, environmentId, leases, start } = await project({ role: "member", origins: ["http://cdn.test"] })
      const [login, verify] = ["Log in", "Verify"].map((name) => ({ name, steps: [{ action: "http", url: "/" }] }))
      await api.roles.put({ environmentId, name: "member", login })
      await start()
      const lease = await leases.take(0)
      const role = await leases.role(lease)
      await leases.refreshRole(lease, { ...role, login: verify, verify, origin: "http://cdn.test" }, role.capturedAtMs)
      expect(await leases.role(lease)).toMatchObject({ login, verify, origin: "http://app.test" })
    })

    it("serves an uploaded page so that it cannot run script, and hides where it lay", async () => {
      const { leases, start, read, token } = await project()
      const folder = mkdtempSync(join(tmpdir(), "vera-artifact-"))
      onTestFinished(() => rmSync(folder, { recursive: true }))
      const artifact = {
        kind: "attachment",
        name: "pâge #1.html",
        contentType: "text/html",
        path: join(folder, "page")
      }
      writeFileSync(artifact.path, "<script>1</script>")
      const runId = await start()
      const lease = await leases.take(0)
      await leases.upload(lease, 0, artifact)
      await leases.finish(
        lease,
        resultOf("passed", { attempts: [{ durationMs: 1, steps: [], artifacts: [artifact] }] })
      )
      const run = await read(runId)
      expect(JSON.stringify(run)).not.toContain(folder)
      const response = await fetch(run.result.attempts[0].artifacts[0].path, {
        headers: { authorization: `Bearer ${token}` }
      })
      expect(await response.text()).toBe("<script>1</script>")
      expect(response.headers.get("content-disposition")).toMatch(/^attachment/)
      expect(response.headers.get("content-security-policy")).toMatch(/^sandbox;/)
    })
  })

  it("keeps an agent from another workspace's runs, and from a lease that it does not hold", async () => {
    const [mine, theirs] = [await newProject(server), await newProject(server)]
    await mine.start()
    expect(await theirs.leases.take(0)).toBeUndefined()
    const lease = await mine.leases.take(0)
    expect(await refusalOf(theirs.leases.secrets(lease))).toBe("lease_lost")
    expect(await refusalOf(theirs.leases.finish(lease, resultOf("passed")))).toBe("lease_lost")
  })

  it("queues again the runs of a database that lost its tickets", async () => {
    const { leases, start } = await newProject(server)
    const runId = await start()
    await server.query("delete from pgboss.job")
    await server.run(restoreTickets)
    expect(await leases.take(0)).toMatchObject({ runId })
  })

  it("ends a run once, whatever its executors do in whatever order", async () => {
    const { api, leases, save, read, lapse } = await newProject(server)
    const testIds = { plain: await save(), mutating: await save("Pays", { tags: ["mutating"] }) }
    const move = fc.record({
      act: fc.constantFrom(..."take take take renew renew lapse lapse release finish cancel".split(" ")),
      // Which of the leases given so far acts, counted from the newest.
      age: fc.constantFrom(0, 0, 0, 1, 2),
      status: fc.constantFrom("passed", "failed")
    })
    const play = async (kind, moves) => {
      const { id: runId } = await api.runs.start({ testId: testIds[kind] })
      const given = []
      const model = { status: "queued", holder: undefined, hasBegun: false, finisher: undefined }
      const lose = () => {
        const isOver = given.length === 3 || (kind === "mutating" && model.hasBegun)
        Object.assign(model, { status: isOver ? "error" : "queued", holder: undefined, hasBegun: false })
      }
      for (const { act, age, status } of moves) {
        const lease = given.at(-1 - age)
        const holds = lease !== undefined && lease === model.holder
        if (act === "take") {
          const taken = await leases.take(0)
          expect(taken !== undefined).toBe(model.status === "queued")
          if (taken) Object.assign(model, { status: "running", holder: given[given.push(taken) - 1] })
        } else if (act === "lapse") {
          await lapse(runId)
          if (model.holder) lose()
        } else if (act === "cancel") {
          await api.runs.cancel({ runId })
          if (["queued", "running"].includes(model.status))
            Object.assign(model, { status: "cancelled", holder: undefined })
        } else if (lease) {
          const answer = await refusalOf(leases[act](lease, act === "finish" ? resultOf(status) : undefined))
          expect(answer).toBe(holds || (act === "finish" && lease === model.finisher) ? "accepted" : "lease_lost")
          if (holds && act === "renew") model.hasBegun = true
          if (holds && act === "release") lose()
          if (holds && act === "finish") Object.assign(model, { status, holder: undefined, finisher: lease })
        }
      }
      const run = await read(runId)
      await api.runs.cancel({ runId })
      expect([run.status, run.deliveries.length]).toEqual([model.status, given.length])
      expect(run.deliveries.filter(({ outcome }) => outcome === "finished")).toHaveLength(model.finisher ? 1 : 0)
    }
    await fc.assert(
      fc.asyncProperty(fc.constantFrom("plain", "mutating"), fc.array(move, { minLength: 8, maxLength: 16 }), play),
      { seed: 5, numRuns: 20, endOnFailure: true }
    )
  })
})
