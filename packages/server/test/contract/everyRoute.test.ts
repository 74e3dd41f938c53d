// These tests are made from the contract, so they cover a new route as soon as it is listed there. When one fails for
// want of input, give the route an `example`, name its id fields after their nouns, or add an arrangement in furnish.ts.
import { allRoutes, isAtLeast } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { describe, expect, it, onTestFinished } from "vitest"
import { systemPrincipal, useCases } from "../../src/index.ts"
import { databases, outcomeOf, startTestServer, useServer } from "../testServer.ts"
import { furnish, inWorkspace, send } from "./furnish.ts"
import { idsIn, leavesOf, sampleInput, withLeaf } from "./sampleInput.ts"

const uuidsIn = (text) => `${text}`.match(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g) ?? []
const namesOf = (isWanted) =>
  allRoutes
    .filter(isWanted)
    .map(({ name }) => name)
    .sort()

/** Of deletions, the latest noun goes first, so that each finds its target. */
const deletionsLast = (routes, ids) => {
  const age = (route) => Math.max(-1, ...route.places.inPath.map((key) => Object.keys(ids).indexOf(key)))
  const deletions = routes.filter(({ method }) => method === "DELETE")
  deletions.sort((a, b) => age(b) - age(a) || b.path.length - a.path.length)
  return [...routes.filter((it) => !deletions.includes(it)), ...deletions]
}

/** Said again, apart from the server's own code. */
const mayCall = (caller, { access, allowsAgents, needsSession }) => {
  const [role, token] = caller.split(" ")
  if (access === "public") return true
  if (caller === "nobody") return false
  if (caller === "agent") return access === "agent" || allowsAgents
  if (access === "user") return !token
  if (caller === "outsider") return access === "platform"
  return access !== "platform" && access !== "agent" && isAtLeast(role, access) && !(token && needsSession)
}

it("opens to strangers, viewers and agents only what is meant for them", () => {
  expect(namesOf(({ access }) => access === "public")).toEqual(
    ["acceptInvitation", "needsSetup", "readInvitation", "resetPassword", "setUp", "signIn"].map(
      (it) => `account.${it}`
    )
  )
  expect(namesOf(({ access, method }) => access === "viewer" && method !== "GET")).toEqual([
    "members.leave",
    "tests.check",
    "tokens.create",
    "tokens.revoke",
    "usage.record"
  ])
  expect(namesOf(({ allowsAgents }) => allowsAgents)).toEqual(["suiteRuns.wait", "tokens.whoami", "usage.record"])
})

// These judge the routes' own code, which is the same on both databases, so they take the faster.
describe("every route", { timeout: 600_000 }, () => {
  const server = useServer(databases.at(-1), { leaseSeconds: 3600 })

  it("lets nobody exceed their rights, over HTTP or by calling a use case", async () => {
    const workspace = await furnish(server)
    const outsider = { workspace: workspace.ids.workspaceId, cookie: (await server.platformAdmin()).jar.cookie }
    const callers = { ...workspace.callers, nobody: {}, outsider }
    for (const caller of Object.values(callers)) await send(server, useCases.tokens.whoami.route, {}, caller)
    const withoutTokens = (rows) => rows.filter((row) => !/,(workspace|agent),/.test(row))
    const before = withoutTokens(await workspace.dump())
    const faults = []
    for (const route of allRoutes) {
      const input = sampleInput(route, workspace.ids)
      for (const [name, caller] of Object.entries(callers)) {
        // Of what is allowed, reads are sent too: they must be served, and change nothing.
        if (mayCall(name, route) && (route.method !== "GET" || name !== route.access)) continue
        const { status, outcome } = await send(server, route, input, caller)
        const isRefused = status === 401 || status === 403 || (name === "outsider" && outcome === "not_found")
        if (isRefused === mayCall(name, route) || outcome === "route_not_found")
          faults.push(`${route.name} as ${name}: ${outcome}`)
      }
      const [group, key] = route.name.split(".")
      const viewer = {
        ...systemPrincipal(workspace.ids.workspaceId, "viewer"),
        role: "viewer",
        tokenId: workspace.ids.tokenId
      }
      if (mayCall("viewer token", route)) continue
      const outcome = await outcomeOf(server.run(Effect.asVoid(useCases[group][key](viewer, input))))
      if (!/^(forbidden|session_required)$/.test(outcome)) faults.push(`${route.name} as a use case: ${outcome}`)
    }
    expect(faults).toEqual([])
    expect(withoutTokens(await workspace.dump())).toEqual(before)
  })

  it("lets no route read or change another workspace", async () => {
    const [victim, intruder] = [await furnish(server), await furnish(server)]
    const faults = []
    for (const route of deletionsLast(allRoutes.filter(inWorkspace), victim.ids)) {
      const [theirs, own] = [await victim.inputFor(route), await intruder.inputFor(route)]
      const fault = (text) => faults.push(`${route.name}: ${text}`)
      const { inQuery } = route.places
      const ids = idsIn(theirs)
      for (const { path, value } of ids) if (!value) fault(`no route made a ${path.join(".")}`)
      const mixed =
        ids.length > 1 ? ids.map(({ path, value }) => ({ input: withLeaf(own, path, value), ids: [{ path }] })) : []
      const before = await victim.dump()
      const refusals = []
      for (const attempt of [{ input: theirs, ids }, ...mixed]) {
        const { status, text, outcome } = await intruder.call(route, attempt.input)
        const sent = JSON.stringify(attempt.input)
        if (uuidsIn(text).some((id) => !sent.includes(id) && before.some((row) => row.includes(id))))
          fault("it shows their ids")
        // A filter may match nothing. Any other id of theirs must be refused, or be ignored without a word.
        if (attempt.ids.every(({ path }) => inQuery.includes(path[0]))) continue
        refusals.push(outcome)
        const isTurnedAway = (status >= 400 && status < 500) || (status === 204 && attempt.input === theirs)
        if (!isTurnedAway) fault(`${attempt.ids.map(({ path }) => path.join("."))} of theirs gives ${outcome}`)
      }
      const isUnchanged = async () => `${await victim.dump()}` === `${before}`
      if (!(await isUnchanged())) fault("it changed their rows")
      // That shows something only if the same input gets its owner further.
      const control = refusals.length > 0 ? await victim.call(route, theirs) : undefined
      if (control && (control.status >= 500 || (control.outcome === refusals[0] && (await isUnchanged()))))
        fault(`its owner gets no further: ${control.text}`)
      const theirIds = new Set(Object.values(victim.ids))
      if (route.method !== "GET" && uuidsIn(await intruder.dump()).some((id) => theirIds.has(id)))
        fault("it stored an id of theirs")
    }
    expect(faults).toEqual([])
  })

  it("answers no odd text, in any field of any route, with a server error", async () => {
    const workspace = await furnish(server)
    const admin = { cookie: (await server.platformAdmin()).jar.cookie }
    const long = Array.from({ length: 1300 }, (_, at) => String.fromCodePoint(0x4e00 + ((at * 7919) % 20_000))).join("")
    const odd = ["a\0b", "a\ud800", `/\u202e😀\ufeff'"\\%_$1{{İ`, long]
    const faults = []
    let sent = 0
    for (const route of allRoutes) {
      // The fixture has to outlive the test, and the workspace has been given each of these names.
      if (route.name === "workspaces.remove") continue
      const [least, full] = [await workspace.inputFor(route), sampleInput(route, workspace.ids, true)]
      const caller = inWorkspace(route) ? workspace.callerFor(route) : admin
      for (const { path, value } of leavesOf({ ...full, ...least })) {
        if (typeof value !== "string" || /Ids?$/.test(path[0]) || /password/i.test(path[0])) continue
        const base = { [path[0]]: full[path[0]], ...least }
        for (const text of odd) {
          const { status } = await send(server, route, withLeaf(base, path, text), caller)
          if (status >= 500) faults.push(`${route.name} ${path.join(".")}: ${JSON.stringify(text.slice(0, 9))}`)
          sent++
        }
      }
    }
    // What was stored must also read back.
    for (const route of allRoutes.filter((it) => it.method === "GET" && inWorkspace(it)))
      if ((await workspace.call(route)).status >= 500) faults.push(route.name)
    expect(faults).toEqual([])
    expect(sent).toBeGreaterThan(500)
  })
})

it("serves every route on the embedded database", async () => {
  const server = await startTestServer("embedded", { leaseSeconds: 3600 })
  onTestFinished(() => server.close())
  const workspace = await furnish(server)
  const admin = { cookie: (await server.platformAdmin()).jar.cookie }
  const faults = []
  for (const route of deletionsLast(allRoutes, workspace.ids)) {
    const input = await workspace.inputFor(route)
    const { status } = await send(server, route, input, inWorkspace(route) ? workspace.callerFor(route) : admin)
    if (status >= 500) faults.push(route.name)
  }
  expect(faults).toEqual([])
})
