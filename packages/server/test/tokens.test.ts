import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { authenticateToken, ConfiguredPlans } from "../src/index.ts"
import { databases, outcomeOf, useServer } from "./testServer.ts"

const plans = [
  { name: "pro", features: ["api-access", "mcp-basic"], limits: { projects: 2, members: 3 }, isSelfServe: false },
  { name: "free", features: ["mcp-basic"], limits: {}, isSelfServe: true },
  { name: "lapsed", features: [], limits: {}, isSelfServe: false }
]

describe.each(databases)("on %s", (database) => {
  const server = useServer(database, { adapters: { entitlements: ConfiguredPlans({ plans }) } })
  const putOn = async (plan, workspaceId) => (await server.platformAdmin()).api.admin.setPlan({ workspaceId, plan })
  const proWorkspace = async () => {
    const workspace = await server.workspace()
    await server.query("delete from members where workspace_id = $1", workspace.workspaceId)
    await putOn("pro", workspace.workspaceId)
    return workspace
  }
  const replyTo = async (token) => {
    const response = await fetch(`${server.url}/api/v1/projects`, { headers: { authorization: `Bearer ${token}` } })
    const headers = [...response.headers].filter(([name]) => !/^(date|x-request-id)$/.test(name))
    return { status: response.status, headers, body: await response.json() }
  }

  it("answers alike for a token that is unknown, revoked or outside the plan, expired or not", async () => {
    const [kept, downgraded] = [await proWorkspace(), await proWorkspace()]
    const { api } = await server.person(kept.workspaceId, "admin")
    const revoked = await api.tokens.create({ kind: "workspace", name: "CI" })
    await api.tokens.revoke({ tokenId: revoked.id })
    await putOn("lapsed", downgraded.workspaceId)
    const unknown = await replyTo(`vera_${"0".repeat(64)}`)
    expect(unknown).toMatchObject({ status: 401, body: { code: "token_rejected" } })
    for (const token of [revoked.token, downgraded.token]) expect(await replyTo(token)).toEqual(unknown)
    await server.query("update tokens set expires_at = now()")
    for (const token of [revoked.token, downgraded.token]) expect(await replyTo(token)).toEqual(unknown)
    expect(await replyTo(kept.token)).toMatchObject({ status: 401, body: { code: "token_expired" } })
  })

  it("stores no token, and shows one only once", async () => {
    const { workspaceId, api, token, agentToken } = await proWorkspace()
    const made = await (await server.person(workspaceId)).api.tokens.create({ kind: "personal", name: "Laptop" })
    const everything = JSON.stringify([
      await server.query("select * from tokens"),
      await api.tokens.list(),
      await api.audit.list(),
      server.logs
    ])
    for (const secret of [token, agentToken, made.token]) expect(everything).not.toContain(secret.slice(-20))
  })

  it("ties a personal token to its owner's role, and ends it when they leave or are disabled", async () => {
    const { workspaceId } = await proWorkspace()
    const [owner, admin, member] = await Promise.all(
      ["owner", "admin", "member"].map((role) => server.person(workspaceId, role))
    )
    const tokenOf = async ({ api }, role) =>
      server.clientOf((await api.tokens.create({ kind: "personal", name: "t", role })).token)
    const [ofAdmin, ofMember] = [await tokenOf(admin, "admin"), await tokenOf(member)]
    expect(await outcomeOf(tokenOf(member, "admin"))).toBe("forbidden")
    for (const kind of ["workspace", "agent"])
      expect(await outcomeOf(member.api.tokens.create({ kind, name: "t" }))).toBe("forbidden")
    const [{ id: tokenId }] = (await admin.api.tokens.list({ kind: "workspace" })).items
    expect(await outcomeOf(ofMember.tokens.revoke({ tokenId }))).toBe("forbidden")

    await owner.api.members.update({ memberId: admin.memberId, role: "viewer" })
    expect(await ofAdmin.tokens.whoami()).toMatchObject({ role: "viewer", name: admin.email })
    await owner.api.members.remove({ memberId: admin.memberId })
    const platform = (await server.platformAdmin()).api
    await platform.admin.addOwner({ workspaceId, userId: admin.userId })
    await platform.admin.updateUser({ userId: member.userId, isDisabled: true })
    for (const api of [ofAdmin, ofMember]) expect(await outcomeOf(api.projects.list())).toBe("token_owner_lost")
  })

  it("asks for a plan, then lets a free one use MCP and not the API", async () => {
    const { workspaceId, api, token } = await server.workspace()
    const owner = (await server.person(workspaceId, "owner")).api
    const overMcp = () => outcomeOf(server.run(Effect.asVoid(authenticateToken(token, "mcp"))))
    expect([await outcomeOf(api.projects.list()), await outcomeOf(owner.projects.list()), await overMcp()]).toEqual(
      Array(3).fill("plan_required")
    )
    expect(await outcomeOf(owner.workspaces.pickPlan({ plan: "pro" }))).toBe("invalid_request")
    await owner.workspaces.pickPlan({ plan: "free" })
    expect(await replyTo(token)).toMatchObject({ status: 401, body: { code: "token_plan_inactive" } })
    expect([await outcomeOf(owner.projects.list()), await overMcp()]).toEqual(["allowed", "allowed"])
  })

  it("holds a plan's limit against requests that come at once", async () => {
    const { api } = await proWorkspace()
    const outcomes = await Promise.all(["a", "b", "c"].map((name) => outcomeOf(api.projects.create({ name }))))
    expect(outcomes.sort()).toEqual(["allowed", "plan_limit_reached", "plan_limit_reached"])
  })

  it("counts token requests and CLI commands, with a user only for a personal token on the API", async () => {
    const { workspaceId, api, agent } = await proWorkspace()
    const member = await server.person(workspaceId)
    const personal = server.clientOf((await member.api.tokens.create({ kind: "personal", name: "t" })).token)
    for (const client of [api, personal, personal, member.api]) await client.projects.list()
    for (const client of [personal, agent, member.api]) await client.usage.record({ command: "check" })
    await agent.leases.take({ waitMs: 0 })

    const { byAction, omissions } = await (await server.platformAdmin()).api.admin.engagement({ workspaceId })
    expect(byAction).toEqual([
      { surface: "api", action: "projects.list", actions: 3, unattributed: 1, users: 1, workspaces: 1 },
      { surface: "cli", action: "check", actions: 2, unattributed: 2, users: 0, workspaces: 1 }
    ])
    expect(omissions).toHaveLength(4)
  })

  it("logs who wrote what, and neither reads nor refused writes", async () => {
    const { workspaceId, api } = await proWorkspace()
    const member = await server.person(workspaceId)
    const { id: projectId } = await member.api.projects.create({ name: "Shop" })
    await api.projects.update({ projectId, description: "Private words" })
    await api.projects.get({ projectId })
    await outcomeOf(api.projects.update({ projectId, name: "Default" }))
    const { items } = await api.audit.list({ subject: projectId })
    expect(items).toMatchObject([
      {
        action: "projects.update",
        actorKind: "workspace",
        userId: null,
        details: { fields: ["projectId", "description"] }
      },
      { action: "projects.create", actorName: member.email, surface: "dashboard", details: { name: "Shop" } }
    ])
    expect(JSON.stringify(items)).not.toContain("Private words")
  })
})
