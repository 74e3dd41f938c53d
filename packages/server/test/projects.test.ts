import { FootprintStore } from "@vera/core"
import { packMap } from "@vera/impact"
import { HttpFootprintStore } from "@vera/sdk"
import { makeApiClient } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { databases, outcomeOf, useServer } from "./testServer.ts"

const goto = (url) => ({ action: "goto", url })

const footprint = (test, pages) => ({
  test,
  suite: "playwright.config.ts",
  project: "",
  revision: "r",
  status: "passed",
  durationMs: 1,
  recordedAtMs: 1,
  tree: { commit: "0".repeat(40), dirty: {} },
  channels: { requests: new Map(pages.map((page) => [page, ["GET"]])) }
})

describe.each(databases)("on %s", (database) => {
  const server = useServer(database)

  it("pages through projects by name, and refuses a name twice", async () => {
    const { api } = await server.workspace()
    for (const name of ["c", "a", "b"]) await api.projects.create({ name })
    const first = await api.projects.list({ limit: 3 })
    const second = await api.projects.list({ limit: 3, cursor: first.nextCursor })
    expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(["Default", "a", "b", "c"])
    expect(second.nextCursor).toBeNull()
    await expect(api.projects.create({ name: "a" })).rejects.toMatchObject({ code: "conflict" })
  })

  it("keeps every version of a test, and refuses an edit of an old one", async () => {
    const { api, projectId } = await server.workspace()
    const definition = { name: "Pays", tags: ["shop"], steps: [{ action: "goto", url: "/\u0000\ud800" }] }
    const { id: testId } = await api.tests.create({ projectId, definition })
    const edits = await Promise.allSettled(
      ["A", "B"].map((name) => api.tests.update({ testId, revision: 1, definition: { ...definition, name } }))
    )
    expect(edits.map((it) => it.reason?.code ?? "saved").sort()).toEqual(["revision_conflict", "saved"])
    expect((await api.tests.version({ testId, revision: 1 })).definition).toEqual(definition)
    expect((await api.tests.list({ projectId, tag: ["shop"], search: "SHOP" })).items).toHaveLength(1)
  })

  it("searches tests by words in any case, where % and _ are plain characters", async () => {
    const { api, projectId } = await server.workspace()
    for (const [name, tags] of [
      ["ÉTÉ: 100% off", ["sale"]],
      ["Winter 1000 off", ["sale", "slow"]]
    ])
      await api.tests.create({ projectId, definition: { name, tags, steps: [goto("/")] } })
    const found = async (query) => (await api.tests.list({ projectId, ...query })).items.map(({ name }) => name)
    expect(await found({ search: "off été" })).toEqual(["ÉTÉ: 100% off"])
    expect(await found({ search: "100%" })).toEqual(["ÉTÉ: 100% off"])
    expect(await found({ tag: ["sale", "slow"] })).toEqual(["Winter 1000 off"])
    expect((await api.tests.tags({ projectId })).items).toEqual([
      { tag: "sale", tests: 2 },
      { tag: "slow", tests: 1 }
    ])
  })

  it("saves no test that could never run, and says what one lacks in an environment", async () => {
    const { api, projectId } = await server.workspace()
    const definition = { name: "x", steps: [{ action: "use", group: "login" }] }
    await expect(api.tests.create({ projectId, definition })).rejects.toMatchObject({
      code: "steps_invalid",
      problems: [{ path: "steps[0]" }]
    })
    await api.environments.create({ projectId, name: "staging", settings: { baseUrl: "https://staging.example.com" } })
    const { problems } = await api.tests.check({
      projectId,
      definition: { name: "x", steps: [goto("/{{secret.KEY}}")] }
    })
    expect(problems).toMatchObject([{ code: "secret_missing" }])
  })

  it("counts the tests that claim a rule, and merges a repository's rules by key", async () => {
    const { api, projectId } = await server.workspace()
    await api.rules.create({ projectId, key: "tax", statement: "old" })
    await api.tests.create({ projectId, definition: { name: "x", rules: ["tax"], steps: [goto("/")] } })
    await api.rules.merge({
      projectId,
      rules: [
        { key: "tax", statement: "new" },
        { key: "vat", statement: "", paths: ["a/**"] }
      ]
    })
    expect((await api.rules.list({ projectId })).items).toMatchObject([
      { key: "tax", statement: "new", tests: 1 },
      { key: "vat", paths: ["a/**"], tests: 0 }
    ])
  })

  it("numbers issues filed at once, and links them to tests", async () => {
    const { api, projectId } = await server.workspace()
    const filed = await Promise.all(["a", "b", "c"].map((title) => api.issues.create({ projectId, title })))
    expect(filed.map(({ number }) => number).sort()).toEqual([1, 2, 3])
    const { id: testId } = await api.tests.create({ projectId, definition: { name: "Repro", steps: [goto("/")] } })
    const issueId = filed[1].id
    await api.issues.link({ issueId, testId })
    expect((await api.issues.link({ issueId, testId })).tests).toMatchObject([
      { testId, name: "Repro", state: "not_run" }
    ])
    await api.issues.update({ issueId, status: "resolved", title: "Total is wrong" })
    for (const filter of [{ testId }, { status: ["resolved", "closed"] }, { search: "total" }])
      expect((await api.issues.list({ projectId, ...filter })).items).toMatchObject([{ id: issueId }])
    await api.tests.remove({ testId })
    expect((await api.issues.get({ issueId })).tests).toEqual([])
  })

  it("merges the maps of shards, keeps branches apart, and judges journeys by the default branch's", async () => {
    const { api, projectId, token } = await server.workspace()
    const store = HttpFootprintStore(makeApiClient({ url: server.url, token }), projectId, ["topic"])
    const using = (use) => Effect.runPromise(Effect.provide(Effect.flatMap(FootprintStore, use), store))
    const merge = (layer, test, pages, keep) => using((it) => it.merge(layer, packMap([footprint(test, pages)]), keep))
    await Promise.all([merge(null, "pays", ["/cart", "/orders/*"]), merge(null, "browses", ["/", "/cart"])])
    await merge("topic", "returns", ["/returns"], new Set(["returns"]))
    const { layers } = await using((it) => it.load)
    expect(Object.fromEntries(layers.map(({ name, map }) => [name, map.rows.map(({ test }) => test)]))).toEqual({
      null: ["browses", "pays"],
      topic: ["returns"]
    })
    expect((await api.maps.coverage({ projectId, channel: "requests", search: "CART" })).items).toEqual([
      { subject: "/cart", tests: 2 }
    ])

    const judged = async (...pages) => (await api.journeys.create({ projectId, name: `${pages}`, pages })).coverage
    expect(await judged("/cart", "/orders/:id")).toMatchObject({ status: "covered", tests: ["pays"] })
    expect(await judged("/", "/orders/:id")).toMatchObject({ status: "partial", tests: [] })
    expect(await judged("/returns", "/orders/new")).toMatchObject({ status: "uncovered" })
    const { id } = await api.tests.create({
      projectId,
      definition: { name: "x", steps: [goto("/returns/{{unique}}?a=b")] }
    })
    expect(await judged("/returns/:id")).toMatchObject({ status: "covered", tests: [id] })

    expect(await outcomeOf(api.maps.merge({ projectId, content: new Blob(["not a map"]) }))).toBe("map_invalid")
    expect((await api.maps.list({ projectId })).items.find(({ branch }) => branch === null)).toMatchObject({ tests: 2 })
  })
})
