import { runToPromise } from "@vera/core"
import { HttpLeases, runWorker } from "@vera/sdk/worker"
import * as Effect from "effect/Effect"
import { describe, expect, it, vi } from "vitest"
import { useServer } from "../testServer.ts"
import { newProject, resultOf } from "./project.ts"

describe("the worker loop", () => {
  const server = useServer("embedded", { workers: 0 })

  /** `network` stands between the agent and the server. */
  const work = ({ agentToken }, { network = fetch, ...options }) => {
    const [endings, stop] = [[], new AbortController()]
    const loop = runWorker({ pollMs: 20, idleExits: 2, onEnding: (it) => endings.push(it), ...options })
    const leases = HttpLeases({ url: server.url, token: agentToken, fetch: network })
    return { endings, stop, exit: runToPromise(Effect.provide(loop, leases), stop.signal) }
  }
  const passing = () => Effect.succeed(resultOf("passed"))
  const hanging = () => {
    const state = { hasBegun: false, wasStopped: false }
    const perform = (_, { report }) => {
      state.hasBegun = true
      state.report = report
      return Effect.onInterrupt(Effect.never, () => Effect.sync(() => Object.assign(state, { wasStopped: true })))
    }
    return { state, perform, begun: () => vi.waitFor(() => expect(state.hasBegun).toBe(true), 30_000) }
  }

  it("drains the queue, several runs at once, and ends when it is idle", async () => {
    const project = await newProject(server)
    await Promise.all([project.start(), project.start(), project.start()])
    const allThere = Effect.unsafeMakeLatch()
    let begun = 0
    const perform = () => Effect.zipRight(++begun === 3 ? allThere.open : allThere.await, passing())
    const { exit, endings } = work(project, { perform, concurrency: 3 })
    expect(await exit).toBe("idle")
    expect(endings.map(({ result }) => result.status)).toEqual(["passed", "passed", "passed"])
  })

  it("finishes the run in hand at its timeout, and leaves the rest queued", async () => {
    const project = await newProject(server)
    await Promise.all([project.start(), project.start()])
    const { exit, endings } = work(project, { perform: () => Effect.delay(passing(), 300), timeoutMs: 200 })
    expect([await exit, endings.length, await project.leases.queued()]).toEqual(["timeout", 1, 1])
  })

  it("takes no further run with a result once it has been told to stop", async () => {
    const project = await newProject(server)
    await Promise.all([project.start(), project.start()])
    const stopping = Effect.unsafeMakeLatch()
    const perform = () => Effect.zipRight(stopping.open, Effect.delay(passing(), 1))
    const { exit, endings } = work(project, { perform, until: stopping.await })
    expect([await exit, endings.length, await project.leases.queued()]).toEqual(["stopped", 1, 1])
  })

  it("returns its run to the queue when it is interrupted", async () => {
    const [project, { perform, begun, state }] = [await newProject(server), hanging()]
    const runId = await project.start()
    const { exit, stop, endings } = work(project, { perform })
    await begun()
    stop.abort()
    await exit.catch(() => {})
    expect([state.wasStopped, endings[0].outcome]).toEqual([true, "released"])
    expect(await project.read(runId)).toMatchObject({ status: "queued", deliveries: [{ outcome: "released" }] })
  })

  it("stops a run that was cancelled", async () => {
    const [project, { perform, begun, state }] = [await newProject(server), hanging()]
    const runId = await project.start()
    const { exit, endings } = work(project, { perform })
    await begun()
    await project.api.runs.cancel({ runId })
    state.report({ steps: [] })
    await exit
    expect([state.wasStopped, endings[0].outcome]).toEqual([true, "lost"])
  })

  /** Shortens each lease, and loses every renewal. */
  const cutOff = async (url, request) => {
    if (url.endsWith("/renew")) throw new Error("no route")
    const response = await fetch(url, request)
    return url.endsWith("/leases")
      ? new Response((await response.text()).replace(/"ttlMs":\d+/, '"ttlMs":300'))
      : response
  }

  it("stops a run whose lease it cannot renew", async () => {
    const [project, { perform, state }] = [await newProject(server), hanging()]
    await project.start()
    const { exit, endings } = work(project, { perform, network: cutOff })
    await exit
    expect(state.wasStopped).toBe(true)
    expect(endings).toMatchObject([{ outcome: "lost", reason: expect.stringContaining("renew") }])
  })

  it("does not begin a mutating test until the server knows that it does", async () => {
    const [project, { perform, state }] = [await newProject(server), hanging()]
    await project.start({ tags: ["mutating"] })
    const { exit, endings } = work(project, { perform, network: cutOff })
    await exit
    expect([state.hasBegun, endings[0].outcome]).toEqual([false, "lost"])
  })

  it("sends a result again when the answer is lost, and it counts once", async () => {
    const project = await newProject(server)
    await project.start()
    let finishes = 0
    const network = async (url, request) => {
      const response = await fetch(url, request)
      if (url.endsWith("/finish") && ++finishes === 1) throw new Error("reset")
      return response
    }
    const { exit, endings } = work(project, { perform: passing, network })
    await exit
    expect([finishes, endings[0].outcome]).toEqual([2, "finished"])
    expect((await project.api.history.health({ projectId: project.projectId })).items[0].recent).toEqual(["passed"])
  })

  it("ends a run as an error when its executor breaks, without repeating what it said", async () => {
    const project = await newProject(server)
    const runId = await project.start()
    await work(project, { perform: () => Effect.die(new TypeError("open sesame")) }).exit
    expect(await project.read(runId)).toMatchObject({
      status: "error",
      message: "The executor broke down with TypeError."
    })
  })

  it("fails on a token that is refused, and on a server that stays away", async () => {
    await expect(work({ agentToken: "vera_agent_x" }, { perform: passing }).exit).rejects.toMatchObject({
      code: "token_rejected"
    })
    const network = () => Promise.reject(new Error("no route"))
    await expect(work({ agentToken: "x" }, { perform: passing, network, patienceMs: 100 }).exit).rejects.toMatchObject({
      code: "server_unreachable"
    })
  })
})
