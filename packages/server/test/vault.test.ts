import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { makeCipher } from "../src/vault/Cipher.ts"
import { openVault } from "../src/vault/openVault.ts"
import { databases, outcomeOf, useServer, vaultKey } from "./testServer.ts"

// Nothing here runs a test, so none of these hosts is ever contacted.
const settings = { baseUrl: "https://staging.example.com" }
const elsewhere = "https://elsewhere.example.com"
const value = "hunter2-\u0000-\ud800-é"
const session = { cookies: [], origins: [{ origin: settings.baseUrl, localStorage: [{ name: "jwt", value }] }] }

it("opens a sealed value only with its key, in its place, and unchanged", () => {
  const { seal, open } = makeCipher(vaultKey)
  const sealed = seal("here", value)
  expect(open("here", sealed)).toBe(value)
  expect(() => open("there", sealed)).toThrow()
  expect(() => makeCipher(`${vaultKey}!`).open("here", sealed)).toThrow()
  expect(() => open("here", sealed.slice(0, -4))).toThrow()
})

describe.each(databases)("on %s", (database) => {
  const server = useServer(database)
  const stocked = async () => {
    const workspace = await server.workspace()
    const { api, projectId } = workspace
    const { id: environmentId } = await api.environments.create({ projectId, name: "staging", settings })
    for (const it of ["old", value]) await api.secrets.put({ environmentId, name: "PASSWORD", value: it })
    await api.roles.put({ environmentId, name: "a/b ü", session })
    return { ...workspace, environmentId }
  }

  it("shows the names of secrets and roles, and their values nowhere", async () => {
    const { api, environmentId } = await stocked()
    const environment = await api.environments.get({ environmentId })
    expect(environment).toMatchObject({ secrets: ["PASSWORD"], roles: ["a/b ü"], isDefault: true })
    const refusal = await fetch(`${server.url}/api/v1/environments/${environmentId}/secrets/A`, {
      method: "PUT",
      headers: { authorization: `Bearer ${(await server.workspace()).token}` },
      body: '{"value":["hunter2"]}'
    })
    const everything = [
      await refusal.text(),
      await api.secrets.list({ environmentId }),
      await api.roles.list({ environmentId }),
      await api.audit.list(),
      await server.query("select sealed from secrets union all select sealed from roles"),
      server.logs
    ]
    expect(JSON.stringify(everything)).not.toContain("hunter2")
  })

  it.each([
    ["another base URL", { settings: { baseUrl: elsewhere } }],
    ["another port", { settings: { baseUrl: `${settings.baseUrl}:8443` } }],
    ["one more origin", { settings: { ...settings, origins: [elsewhere] } }],
    ["agents", { runTarget: "agent" }]
  ])("lets only a signed-in admin send them to %s", async (_, change) => {
    const { api, workspaceId, environmentId } = await stocked()
    const [member, admin] = [await server.person(workspaceId), await server.person(workspaceId, "admin")]
    const outcomes = []
    for (const { environments } of [api, member.api, admin.api])
      outcomes.push(await outcomeOf(environments.update({ environmentId, ...change })))
    expect(outcomes).toEqual(["session_required", "forbidden", "allowed"])
  })

  it("lets a token change what sends nothing anywhere new, and anything once the vault is empty", async () => {
    const { api, environmentId } = await stocked()
    await api.environments.update({
      environmentId,
      settings: { baseUrl: `${settings.baseUrl}/v2`, variables: { a: "b" } }
    })
    await api.secrets.remove({ environmentId, name: "PASSWORD" })
    await api.roles.remove({ environmentId, name: "a/b ü" })
    expect((await api.environments.update({ environmentId, settings: { baseUrl: elsewhere } })).secrets).toEqual([])
  })

  it("releases them to a job only if it reaches no further than the environment", async () => {
    const workspace = await stocked()
    const read = (use) =>
      server.run(
        Effect.flatMap(
          openVault(workspace, workspace.environmentId, { runTarget: "server", settings, ...use }),
          (vault) => Effect.all([vault.secrets(["PASSWORD", "ABSENT"]), vault.role("a/b ü")])
        )
      )
    expect(await read({})).toMatchObject([{ PASSWORD: value }, { session }])
    for (const use of [{ settings: { baseUrl: elsewhere } }, { runTarget: "agent" }])
      expect(await outcomeOf(read(use))).toBe("secret_refused")
  })

  it("takes a start command only for agents, and only from a signed-in admin", async () => {
    const { api, projectId, workspaceId } = await server.workspace()
    const admin = (await server.person(workspaceId, "admin")).api
    const local = { projectId, name: "local", settings: { ...settings, start: "npm run dev" } }
    expect(await outcomeOf(admin.environments.create(local))).toBe("invalid_request")
    expect(await outcomeOf(api.environments.create({ ...local, runTarget: "agent" }))).toBe("session_required")
    const { id: environmentId } = await admin.environments.create({ ...local, runTarget: "agent" })
    expect(await outcomeOf(admin.environments.update({ environmentId, runTarget: "server" }))).toBe("invalid_request")
    const withVariable = { environmentId, settings: { ...local.settings, variables: { NODE_OPTIONS: "--version" } } }
    expect(await outcomeOf(api.environments.update(withVariable))).toBe("session_required")
  })
})
