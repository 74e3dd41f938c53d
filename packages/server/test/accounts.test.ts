import { describe, expect, it } from "vitest"
import { setupLink } from "../src/index.ts"
import { browserAt, databases, outcomeOf, useServer } from "./testServer.ts"

const password = "correct horse battery"
const linkIn = (url) => new URL(url).hash.slice(1)

describe.each(databases)("on %s", (database) => {
  const server = useServer(database)

  it("gives the server, with what bootstrap made, to the one who opens the printed link first", async () => {
    const { workspaceId } = await server.bootstrap()
    const link = linkIn(await server.run(setupLink))
    const [first, second] = [browserAt(server.url), browserAt(server.url)]
    const owner = { email: "Owner@Example.com", name: "Owner", password }
    expect(await first.api.account.needsSetup()).toEqual({ needsSetup: true })
    expect(await outcomeOf(first.api.account.setUp({ ...owner, link: "a guess" }))).toBe("link_invalid")

    const claims = await Promise.all([first, second].map(({ api }) => outcomeOf(api.account.setUp({ ...owner, link }))))
    expect(claims.toSorted()).toEqual(["allowed", "link_invalid"])
    const winner = claims[0] === "allowed" ? first : second
    expect(await winner.api.account.get()).toMatchObject({
      user: { email: "owner@example.com", isPlatformAdmin: true },
      workspaces: [{ id: workspaceId, role: "owner" }]
    })
    expect(winner.jar.lastSet).toMatch(/HttpOnly.*SameSite=Lax/)
    expect(await server.run(setupLink)).toBeUndefined()
  })

  it("signs in, ends other sessions on a change of password, and signs out", async () => {
    const [here, there] = [browserAt(server.url), browserAt(server.url)]
    for (const { api } of [here, there]) await api.account.signIn({ email: "OWNER@example.com", password })
    await here.api.account.changePassword({ currentPassword: password, password: "another password" })
    expect(await outcomeOf(there.api.account.get())).toBe("unauthenticated")
    const copy = browserAt(server.url, undefined, here.jar.cookie)
    expect(await outcomeOf(copy.api.projects.list())).toBe("allowed")
    await here.api.account.signOut()
    expect(await outcomeOf(copy.api.projects.list())).toBe("unauthenticated")
    expect(server.logs.join()).not.toMatch(/horse|another password|vera_(session|link)_[0-9a-f]/)
  })

  it("refuses a write that another site could have made a browser send", async () => {
    const { workspaceId } = await server.workspace()
    const { fetch } = await server.person(workspaceId)
    const post = (path, headers) =>
      fetch(`${server.url}/api/v1${path}`, { method: "POST", headers, body: '{"name":"x"}' })
    for (const path of ["/projects", "/session"])
      for (const headers of [{}, { "x-vera-csrf": "1", "sec-fetch-site": "same-site" }])
        expect(await (await post(path, headers)).json()).toMatchObject({ code: "csrf_refused" })
    expect((await post("/projects", { "x-vera-csrf": "1", "sec-fetch-site": "same-origin" })).status).toBe(200)
  })

  it("lets an invitation be used once, by the address that it is for", async () => {
    const { workspaceId } = await server.workspace()
    const [admin, known, stranger] = [
      await server.person(workspaceId, "admin"),
      await server.person(),
      await server.person()
    ]
    const invite = async (email, role) => linkIn((await admin.api.invitations.create({ email, role })).url)
    expect(await outcomeOf(invite("boss@example.com", "owner"))).toBe("forbidden")

    const link = await invite(known.email, "viewer")
    const takeOver = stranger.api.account.acceptInvitation({ link, name: "x", password })
    expect(await outcomeOf(takeOver)).toBe("unauthenticated")
    expect((await known.api.account.acceptInvitation({ link })).workspaces).toMatchObject([{ role: "viewer" }])
    expect(await outcomeOf(known.api.account.acceptInvitation({ link }))).toBe("link_invalid")

    const newcomer = browserAt(server.url)
    await newcomer.api.account.acceptInvitation({
      link: await invite("new@example.com", "member"),
      name: "New",
      password
    })
    expect(await newcomer.api.tokens.whoami()).toMatchObject({ workspaceId, role: "member", name: "new@example.com" })

    const wayBack = await invite("accomplice@example.com", "admin")
    await admin.api.members.leave()
    expect(await outcomeOf(stranger.api.account.readInvitation({ link: wayBack }))).toBe("link_invalid")
  })

  it("never leaves a workspace without an owner, even when two leave at once", async () => {
    const { workspaceId } = await server.workspace()
    await server.query("delete from members where workspace_id = $1", workspaceId)
    const owners = [await server.person(workspaceId, "owner"), await server.person(workspaceId, "owner")]
    const admin = await server.person(workspaceId, "admin")
    expect(await outcomeOf(admin.api.members.remove({ memberId: owners[0].memberId }))).toBe("forbidden")
    expect(await outcomeOf(admin.api.members.update({ memberId: admin.memberId, role: "owner" }))).toBe("forbidden")

    const leavings = await Promise.all(owners.map(({ api }) => outcomeOf(api.members.leave())))
    expect(leavings.toSorted()).toEqual(["allowed", "last_owner"])
    const last = owners[leavings.indexOf("last_owner")]
    expect(await outcomeOf(last.api.members.update({ memberId: last.memberId, role: "admin" }))).toBe("last_owner")
    const { api } = await server.platformAdmin()
    expect(await outcomeOf(api.admin.updateUser({ userId: last.userId, isDisabled: true }))).toBe("last_owner")
  })

  it("sets a password once from a platform admin's link, and ends the old sessions and personal tokens", async () => {
    const { workspaceId } = await server.workspace()
    const user = await server.person(workspaceId, "admin")
    const [admin, browser] = [await server.platformAdmin(), browserAt(server.url)]
    const [personal, shared] = await Promise.all(
      ["personal", "workspace"].map((kind) => user.api.tokens.create({ kind, name: kind }))
    )
    const statusOf = async ({ token }) =>
      (await fetch(`${server.url}/api/v1/projects`, { headers: { authorization: `Bearer ${token}` } })).status
    const link = linkIn((await admin.api.admin.resetPassword({ userId: user.userId })).url)
    expect((await browser.api.account.resetPassword({ link, password })).user.id).toBe(user.userId)
    expect(await outcomeOf(browser.api.account.resetPassword({ link, password }))).toBe("link_invalid")
    expect(await outcomeOf(user.api.account.get())).toBe("unauthenticated")
    expect([await statusOf(personal), await statusOf(shared)]).toEqual([401, 200])
  })

  it("asks a member of two workspaces which one is meant", async () => {
    const { api, jar } = await server.platformAdmin()
    const [{ id }] = [await api.workspaces.create({ name: "One" }), await api.workspaces.create({ name: "Two" })]
    expect(await outcomeOf(api.projects.create({ name: "p" }))).toBe("workspace_required")
    const inOne = browserAt(server.url, id, jar.cookie).api
    await inOne.projects.create({ name: "p" })
    expect(await outcomeOf(inOne.workspaces.remove({ confirmName: "Two" }))).toBe("invalid_request")
    await inOne.workspaces.remove({ confirmName: "One" })
    expect(await api.workspaces.get()).toMatchObject({ name: "Two" })
    expect((await api.admin.audit()).items[0]).toMatchObject({ action: "workspaces.remove", details: { id } })
  })
})
