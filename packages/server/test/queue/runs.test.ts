import { describe, expect, it } from "vitest"
import { expireQueued } from "../../src/lease/takeBack.ts"
import { endOrphans } from "../../src/queue/QueueUpkeep.ts"
import { fireSchedules } from "../../src/schedule/fireSchedules.ts"
import { databases, useServer } from "../testServer.ts"
import { home, newProject, refusalOf, resultOf } from "./project.ts"

const commit = (digit) => `${digit}`.repeat(40)
const step = { path: ["steps", 0], depth: 0, title: "goto /", status: "passed", atMs: 0, durationMs: 5 }

describe.each(databases)("on %s", (database) => {
  const server = useServer(database, { workers: 0, unsavedSteps: "agents" })

  describe("a run", () => {
    it("stays pinned to its version, also when it is run again", async () => {
      const { api, save, execute } = await newProject(server)
      const testId = await save("First")
      const { id: runId, url } = await api.runs.start({ testId, commit: commit(1) })
      expect(url).toContain(`/runs/${runId}`)
      await api.tests.update({ testId, revision: 1, definition: { name: "Second", steps: home } })
      expect((await execute("failed")).work.job.test.name).toBe("First")
      expect(await api.runs.again({ runId })).toMatchObject({ name: "First", revision: 1, commit: null })
      expect(await api.runs.start({ testId })).toMatchObject({ name: "Second", revision: 2 })
      expect(await api.runs.start({ testId, revision: 1 })).toMatchObject({ name: "First", testKey: testId })
    })

    it("is made once by requests that share an idempotency key", async () => {
      const { api, projectId, save } = await newProject(server)
      const request = { testId: await save(), idempotencyKey: "job 7" }
      const runs = await Promise.all(Array.from({ length: 5 }, () => api.runs.start(request)))
      expect(new Set(runs.map(({ id }) => id)).size).toBe(1)
      expect((await api.runs.list({ projectId })).items).toHaveLength(1)
      expect(await refusalOf(api.runs.start({ ...request, retries: 1 }))).toBe("conflict")
    })

    it("can be waited for, step by step, and is shown as it stands at a timeout", async () => {
      const { api, start, leases } = await newProject(server)
      const runId = await start()
      const lease = await leases.take(0)
      const { status, changes } = await api.runs.wait({ runId, timeoutMs: 20 })
      expect(status).toBe("running")
      const [progressed, ended] = [api.runs.wait({ runId, after: changes }), api.runs.wait({ runId })]
      await leases.renew(lease, { steps: [step] })
      expect((await progressed).progress).toEqual({ steps: [step] })
      expect(await (await api.runs.junit({ runId })).text()).toContain("It is still running.")
      await leases.finish(lease, resultOf("passed", { attempts: [{ durationMs: 5, steps: [step], artifacts: [] }] }))
      expect((await ended).status).toBe("passed")
      expect(await (await api.runs.junit({ runId })).text()).toContain('name="1. goto /"')
    })

    it("keeps a result that holds any text", async () => {
      const { start, execute, read } = await newProject(server)
      const runId = await start()
      const message = `\u0000\ud800${"é".repeat(50_000)}`
      await execute("failed", { message })
      expect((await read(runId)).result.message).toBe(message)
    })

    it("goes ahead of a suite that was queued before it", async () => {
      const { api, projectId, save, start, leases } = await newProject(server)
      await api.suiteRuns.start({ projectId, testIds: [await save("In a suite")] })
      const runId = await start()
      expect(await leases.take(0)).toMatchObject({ runId })
    })
  })

  describe("a suite run", () => {
    const junitOf = async (api, suiteRunId) => (await api.suiteRuns.junit({ suiteRunId })).text()

    it("runs the listed and the tagged tests, and is red if one fails", async () => {
      const { api, projectId, save, execute } = await newProject(server)
      const testIds = [await save("Listed", { tags: ["smoke"] })]
      await Promise.all([save("Tagged", { tags: ["smoke"] }), save("Neither")])
      const { id: suiteId } = await api.suites.create({ projectId, name: "Nightly", testIds, tags: ["smoke"] })
      const { id: suiteRunId, status } = await api.suites.run({ suiteId })
      expect(status).toBe("running")
      const verdict = api.suiteRuns.wait({ suiteRunId })
      await Promise.all([execute("passed"), execute("failed", { message: "No <total>" })])
      expect(await verdict).toMatchObject({ status: "failed", reason: "1 failed, 1 passed." })
      expect((await api.suiteRuns.runs({ suiteRunId })).items.map(({ name }) => name)).toEqual(["Listed", "Tagged"])
      expect(await junitOf(api, suiteRunId)).toContain('tests="2" failures="1"')
      expect((await api.suiteRuns.list({ projectId, subject: suiteId })).items).toMatchObject([{ id: suiteRunId }])
    })

    it("is not green when it is empty, all skipped, cancelled or short of a deleted test", async () => {
      const { api, projectId, save, execute } = await newProject(server)
      const [kept, deleted] = [await save(), await save()]
      const run = async (name, testIds, act) => {
        const { id: suiteId } = await api.suites.create({ projectId, name, testIds })
        if (testIds.includes(deleted)) await api.tests.remove({ testId: deleted })
        const { id: suiteRunId } = await api.suites.run({ suiteId })
        await act?.(suiteRunId)
        const { status, reason } = await api.suiteRuns.wait({ suiteRunId })
        expect(status).toBe("incomplete")
        expect(await junitOf(api, suiteRunId)).toContain('errors="1"')
        return reason
      }
      expect(await run("Empty", [])).toContain("no tests")
      expect(await run("Skipped", [kept], () => execute("skipped"))).toContain("No test passed")
      expect(await run("Cancelled", [kept], (suiteRunId) => api.suiteRuns.cancel({ suiteRunId }))).toBe("1 cancelled.")
      expect(await run("Short", [kept, deleted], () => execute("passed"))).toContain("no longer exist")
    })

    it("finds a tag with or without its @, and is not green if one finds no test", async () => {
      const { api, projectId, save, execute } = await newProject(server)
      for (const tag of ["smoke", "@smoke", "cart", "checkout"]) await save(tag, { tags: [tag] })
      const { id: suiteRunId, counts } = await api.suiteRuns.start({ projectId, tags: ["smoke", "@cart", "chekout"] })
      expect(counts.total).toBe(3)
      for (const status of Array(3).fill("passed")) await execute(status)
      expect(await api.suiteRuns.get({ suiteRunId })).toMatchObject({
        status: "incomplete",
        reason: expect.stringContaining("No test is tagged chekout")
      })
    })

    it("warns of a failure in quarantine, until the quarantine expires", async () => {
      const { api, projectId, save, execute } = await newProject(server)
      const testIds = [await save("Sound"), await save("Shaky")]
      await api.quarantine.put({ projectId, testKey: testIds[1], reason: "Races the toast" })
      const run = async () => {
        const { id: suiteRunId } = await api.suiteRuns.start({ projectId, testIds })
        for (const status of ["passed", "failed"]) await execute(status)
        return api.suiteRuns.get({ suiteRunId })
      }
      const warned = await run()
      expect(warned).toMatchObject({ status: "passed", reason: "1 passed, 1 failed in quarantine." })
      expect(await junitOf(api, warned.id)).toContain('failures="0" errors="0" skipped="1"')
      await server.query(
        "update quarantine set expires_at = now() - interval '1 second' where project_id = $1",
        projectId
      )
      expect((await run()).status).toBe("failed")
      expect((await api.quarantine.list({ projectId })).items).toEqual([])
    })

    it("runs a repository's tests as they were sent, and files them under their own ids", async () => {
      const { api, projectId, execute } = await newProject(server)
      const testKey = `steps:.vera/tests/pay.json › ${Array.from({ length: 1000 }, (_, n) => n * 7919).join("")}`
      const tests = [{ testKey, file: ".vera/tests/pay.json", definition: { name: "Pays", steps: home } }]
      await api.suiteRuns.start({ projectId, tests, commit: commit(2), isDirty: true })
      expect((await execute("passed")).work.job.test).toEqual(tests[0].definition)
      expect((await api.runs.list({ projectId, testKey, commit: commit(2) })).items).toMatchObject([
        { source: "repository", isDirty: true, status: "passed" }
      ])
    })

    it("can be queued by an agent, by name, only where agents run it", async () => {
      const { api, agent, projectId, save, execute } = await newProject(server)
      await api.suites.create({ projectId, name: "Nightly", testIds: [await save()] })
      await api.environments.create({ projectId, name: "live", settings: {} })
      expect(await refusalOf(agent.leases.startSuite({ suite: "Nightly", environment: "live" }))).toBe("forbidden")
      expect(await refusalOf(agent.leases.startSuite({ suite: "Weekly" }))).toBe("not_found")
      const { id: suiteRunId } = await agent.leases.startSuite({ suite: "Nightly" })
      await execute("passed")
      expect((await agent.suiteRuns.wait({ suiteRunId })).status).toBe("passed")
    })
  })

  describe("history", () => {
    const spec = (name, status, artifacts = []) => ({
      testKey: `playwright:e2e/a.spec.ts › ${name}`,
      name,
      file: "e2e/a.spec.ts",
      result: {
        kind: "playwright",
        status,
        durationMs: 100,
        variants: [],
        attempts: [{ durationMs: 100, steps: [], artifacts }]
      }
    })

    it("takes results from another machine, and each of their files once", async () => {
      const { api, projectId } = await newProject(server)
      const shot = { kind: "screenshot", name: "shot.png", contentType: "image/png", path: "/home/me/shot.png" }
      const upload = { projectId, results: [spec("a", "passed"), spec("b", "failed", [shot])], idempotencyKey: "1" }
      const { runIds, status } = await api.suiteRuns.upload(upload)
      expect([status, (await api.suiteRuns.upload(upload)).runIds]).toEqual(["failed", runIds])
      const file = { runId: runIds[1], attempt: 0, name: "shot.png" }
      for (const bytes of ["first", "second"]) await api.runs.attach({ ...file, content: new Blob([bytes]) })
      expect(await (await api.runs.artifact(file)).text()).toBe("first")
      expect(await refusalOf(api.runs.attach({ ...file, name: "other", content: new Blob(["x"]) }))).toBe("not_found")
      expect(await refusalOf(api.runs.again({ runId: runIds[0] }))).toBe("conflict")
      const cutShort = await api.suiteRuns.upload({
        projectId,
        results: [spec("a", "passed")],
        problem: "Set-up failed."
      })
      expect(cutShort).toMatchObject({ status: "incomplete", reason: "1 passed. Set-up failed." })
    })

    it("counts each of an upload's results, also two of one test, and none again when its run is edited", async () => {
      const { api, projectId } = await newProject(server)
      const results = [spec("a", "failed"), spec("a", "passed"), spec("b", "skipped")]
      const { id: suiteRunId } = await api.suiteRuns.upload({ projectId, results })
      await server.query("update runs set name = 'edited' where project_id = $1", projectId)
      expect((await api.suiteRuns.get({ suiteRunId })).reason).toBe("1 failed, 1 passed, 1 skipped.")
      expect((await api.history.health({ projectId })).items).toMatchObject([{ recent: ["passed", "failed"] }])
    })

    it("keeps no password that a URL holds", async () => {
      const { api, projectId, environmentId, start, read } = await newProject(server)
      const [baseUrl, withToken] = ["https://me:s3s@me@app.test/shop", "https://t0ken@app.test"]
      const { runIds } = await api.suiteRuns.upload({ projectId, baseUrl, results: [spec("a", "passed")] })
      expect((await read(runIds[0])).baseUrl).toBe("https://app.test/shop")
      expect(await refusalOf(start({}, { baseUrl: withToken }))).toBe("invalid_request")
      for (const settings of [{ baseUrl }, { versionUrl: baseUrl }, { origins: [withToken] }])
        expect(await refusalOf(api.environments.update({ environmentId, settings }))).toBe("invalid_request")
    })

    it("ships no commit while a server's test has yet to end in one of its environments", async () => {
      const { api, projectId, start } = await newProject(server)
      const release = { projectId, commit: commit(1) }
      const { testKey } = await api.runs.get({ runId: await start({}, { commit: release.commit }) })
      await api.suiteRuns.upload({ ...release, environment: "local", results: [{ ...spec("a", "passed"), testKey }] })
      const [suite] = (await api.releases.get(release)).criteria
      const { outcomes } = await api.releases.evidence(release)
      expect([suite.status, outcomes.map((it) => it.status)]).toEqual(["unknown", ["cancelled", "passed"]])
    })

    it("tells a flake from a fix, and leaves branches and unsaved work out", async () => {
      const { api, projectId } = await newProject(server)
      const upload = (build, ...results) => api.suiteRuns.upload({ projectId, results, savedMs: 1000, ...build })
      await upload({ commit: commit(1) }, spec("fixed", "failed"), spec("flips", "passed"), spec("retried", "flaky"))
      await upload({ commit: commit(1), branch: "main" }, spec("flips", "failed"))
      await upload({ commit: commit(2) }, spec("fixed", "passed"))
      await upload({ commit: commit(2), isDirty: true }, spec("fixed", "failed"))
      await upload({ commit: commit(3), branch: "feature" }, spec("fixed", "failed"))
      await upload({ commit: commit(3), problem: "The build is stale." }, spec("flips", "passed"))
      const names = async (only) => (await api.history.health({ projectId, only })).items.map(({ name }) => name)
      expect([await names("flaky"), await names("failing")]).toEqual([["flips", "retried"], ["flips"]])
      expect((await api.history.health({ projectId, testKey: spec("flips").testKey })).items).toMatchObject([
        { recent: ["flaky", "passed"], flakeRate: 0.5, lastStatus: "failed" }
      ])
      const { items } = await api.history.trends({ projectId, days: 3 })
      const totals = ["passed", "flaky", "failed", "durationMs", "savedMs"].map((key) =>
        items.reduce((sum, day) => sum + day[key], 0)
      )
      expect([items.length, ...totals]).toEqual([3, 3, 1, 3, 700, 6000])
    })
  })

  describe("scenarios", () => {
    const definition = { name: "A look", steps: home }

    it("run one at a time, within the hour's limit, while an admin allows them", async () => {
      const { api, projectId, execute } = await newProject(server)
      const run = () => refusalOf(api.scenarios.run({ projectId, definition }))
      await api.scenarios.setLimits({ isEnabled: true, perHour: 2 })
      expect((await Promise.all([run(), run()])).sort()).toEqual(["accepted", "scenario_already_running"])
      await execute("passed")
      expect(await run()).toBe("accepted")
      const { runId } = await execute("passed")
      await expect(api.runs.again({ runId })).rejects.toMatchObject({
        code: "scenario_rate_limited",
        message: expect.stringContaining("2 scenarios an hour"),
        retryAfterSeconds: expect.closeTo(3600, -3)
      })
      await api.scenarios.setLimits({ isEnabled: false, perHour: 100 })
      expect(await run()).toBe("scenario_runs_disabled")
    })

    it("are refused when they cannot run, or when workers may not run them", async () => {
      const { api, projectId } = await newProject(server, { runTarget: "server" })
      const unset = { name: "Unset", steps: [{ action: "goto", url: "/{{page}}" }] }
      await expect(api.scenarios.run({ projectId, definition: unset })).rejects.toThrow('steps[0]: No variable "page"')
      expect(await refusalOf(api.scenarios.run({ projectId, definition }))).toBe("scenario_cloud_only")
    })

    it("do not hold up the workspace when no agent comes", async () => {
      const { api, projectId, read } = await newProject(server)
      const { id } = await api.scenarios.run({ projectId, definition })
      await server.query("update runs set created_at = now() - interval '11 minutes' where id = $1", id)
      await server.run(expireQueued)
      expect(await read(id)).toMatchObject({ status: "error", message: expect.stringContaining("No agent") })
      expect(await refusalOf(api.scenarios.run({ projectId, definition }))).toBe("accepted")
    })

    it("become one test, with the role that they ran as", async () => {
      const { api, projectId } = await newProject(server)
      const [{ id: environmentId }] = (await api.environments.list({ projectId })).items
      await api.roles.put({ environmentId, name: "admin", login: definition })
      const { id: runId } = await api.scenarios.run({ projectId, definition, role: "admin" })
      const [saved, again] = await Promise.all([1, 2].map(() => api.scenarios.promote({ runId, tags: ["smoke"] })))
      expect(saved.definition).toEqual({ ...definition, role: "admin", tags: ["smoke"] })
      expect(again.id).toBe(saved.id)
    })
  })

  describe("stages", () => {
    const chainOver = async ({ api, save }) => {
      const { id: projectId } = await api.projects.create({ name: "Back office" })
      await api.environments.create({
        projectId,
        name: "office",
        runTarget: "agent",
        settings: { baseUrl: "http://office.test" }
      })
      const ships = await api.tests.create({ projectId, definition: { name: "Ships", steps: home } })
      const stages = [{ testId: await save("Orders") }, { testId: ships.id }, { testId: await save("Tracks") }]
      const { id: chainId } = await api.chains.create({ name: "Order to door", stages })
      return { otherId: projectId, suiteRunId: (await api.chains.run({ chainId })).id }
    }

    it("of a chain run in turn across projects, and pass their values on", async () => {
      const project = await newProject(server)
      const { suiteRunId } = await chainOver(project)
      const first = await project.leases.take(0)
      expect(await project.leases.take(0)).toBeUndefined()
      await project.leases.finish(first, resultOf("passed", { values: { order: 7 } }))
      const second = await project.execute("flaky", { values: { parcel: "P1" } })
      expect(second.work.job).toMatchObject({ variables: { order: 7 }, environment: { baseUrl: "http://office.test" } })
      expect((await project.execute("passed")).work.job.variables).toEqual({ order: 7, parcel: "P1" })
      expect(await project.api.suiteRuns.get({ suiteRunId })).toMatchObject({ kind: "chain", status: "passed" })
    })

    it("stop at a failure", async () => {
      const project = await newProject(server)
      const { suiteRunId } = await chainOver(project)
      await project.execute("failed")
      expect(await project.leases.take(0)).toBeUndefined()
      expect(await project.api.suiteRuns.get({ suiteRunId })).toMatchObject({ reason: "1 failed, 2 cancelled." })
    })

    it("fail with the last, even if its test is in quarantine", async () => {
      const { api, projectId, save, execute } = await newProject(server)
      const stages = [{ testId: await save("Orders") }, { testId: await save("Pays") }]
      await api.quarantine.put({ projectId, testKey: stages[1].testId, reason: "Races the toast" })
      const { id: chainId } = await api.chains.create({ name: "Checkout", stages })
      const { id: suiteRunId } = await api.chains.run({ chainId })
      for (const status of ["passed", "failed"]) await execute(status)
      expect((await api.suiteRuns.get({ suiteRunId })).status).toBe("failed")
    })

    it("end, and not in green, when a project is deleted under them", async () => {
      const project = await newProject(server)
      const { suiteRunId, otherId } = await chainOver(project)
      await project.api.projects.remove({ projectId: otherId })
      await project.execute("passed")
      expect(await project.leases.take(0)).toBeUndefined()
      await server.run(endOrphans)
      expect((await project.api.suiteRuns.get({ suiteRunId })).status).toBe("incomplete")
    })

    it("of an actor scenario each have their role", async () => {
      const { api, projectId, save, execute } = await newProject(server, { role: "member" })
      const stages = [
        { role: "author", name: "Writes", steps: home },
        { role: "editor", testId: await save("Approves", { role: "admin" }) },
        { role: null, name: "Reads", steps: home }
      ]
      const { id: actorScenarioId } = await api.actorScenarios.create({ projectId, name: "Publishing", stages })
      await api.actorScenarios.run({ actorScenarioId })
      for (const { role } of stages) expect((await execute("passed")).role).toBe(role)
    })
  })

  describe("a schedule", () => {
    const scheduled = async () => {
      const project = await newProject(server)
      const { api, projectId } = project
      const { id: suiteId } = await api.suites.create({ projectId, name: "Nightly", testIds: [await project.save()] })
      const timing = { projectId, target: { suiteId }, cron: "30 7 1 1 *", timezone: "Asia/Tokyo" }
      const { id: scheduleId, nextAt } = await api.schedules.create(timing)
      /** Makes it due, and has three processes' worth of schedulers look at once. */
      const fire = async (hoursAgo) => {
        const due = `now() - interval '${hoursAgo} hours'`
        await server.query(`update schedules set next_at = ${due} where id = $1 and is_enabled`, scheduleId)
        await server.query(`update pgboss.job set start_after = ${due} where id = $1`, scheduleId)
        await Promise.all([1, 2, 3].map(() => server.run(fireSchedules)))
        await server.query("select 1 from pgboss.job where id = $1 for update", scheduleId)
        return (await api.suiteRuns.list({ projectId })).items
      }
      return { ...project, timing, scheduleId, nextAt, fire }
    }

    it("fires once when it is due, not while its last firing waits, and not while it is off", async () => {
      const { api, scheduleId, nextAt, fire, execute } = await scheduled()
      expect(nextAt).toMatch(/-12-31T22:30:00/)
      const [first, ...others] = await fire(5)
      expect([first.scheduleId, others]).toEqual([scheduleId, []])
      expect(await api.schedules.get({ scheduleId })).toMatchObject({ nextAt, lastSuiteRunId: first.id })
      expect(await fire(4)).toHaveLength(1)
      await execute("passed")
      expect(await fire(3)).toHaveLength(2)
      await execute("passed")
      expect((await api.schedules.update({ scheduleId, isEnabled: false })).nextAt).toBeNull()
      expect(await fire(2)).toHaveLength(2)
      await api.schedules.update({ scheduleId, isEnabled: true })
      expect(await fire(1)).toHaveLength(3)
    })

    it("leaves a suite run that says why it could start nothing", async () => {
      const { api, environmentId, fire } = await scheduled()
      await api.environments.remove({ environmentId })
      expect(await fire(1)).toMatchObject([{ status: "incomplete", reason: expect.stringContaining("environment") }])
    })

    it("is refused a timing that is not one", async () => {
      const { api, timing } = await scheduled()
      for (const cron of ["* * * * * *", "0 0 30 2 *", "61 * * * *", "2099-01-01T00:00:00"])
        await expect(api.schedules.create({ ...timing, cron })).rejects.toThrow(`"${cron}"`)
      await expect(api.schedules.create({ ...timing, timezone: "Mars/Olympus" })).rejects.toThrow("no time zone")
    })
  })
})
