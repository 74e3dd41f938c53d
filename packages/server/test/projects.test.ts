import { describe, expect, it } from "vitest"
import { databases, useServer } from "./testServer.ts"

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

  it("lists an environment's secrets by name", async () => {
    const { api, projectId } = await server.workspace()
    const settings = { baseUrl: "http://127.0.0.1:1" }
    const { id: environmentId } = await api.environments.create({ projectId, name: "staging", settings })
    await api.secrets.put({ environmentId, name: "PASSWORD", value: "one" })
    await api.secrets.put({ environmentId, name: "PASSWORD", value: "two" })
    expect(await api.environments.get({ environmentId })).toMatchObject({ secrets: ["PASSWORD"], isDefault: true })
  })
})
