import { encodeMap, packMap } from "@vera/impact"
import { allRoutes, api, apiPrefix, memberRoles } from "@vera/sdk/api"
import { idFieldOf, idsIn, sampleInput } from "./sampleInput.ts"
import { withMorning } from "./withMorning.ts"

export const inWorkspace = ({ access }) => !["public", "user", "platform"].includes(access)

// What `encodeURIComponent` refuses, a client of another language would send as it is.
const escaped = (value) =>
  `${value}`
    .split(/(\p{Surrogate})/u)
    .map((it, at) => (at % 2 ? "%ED%A0%80" : encodeURIComponent(it)))
    .join("")

/** Sends any input, where the typed client would check it first. `caller` is headers, and the workspace that it names. */
export const send = async (server, route, input, { workspace, ...headers }) => {
  const { inQuery, inBody, hasJsonBody } = route.places
  const query = inQuery.flatMap((key) => [input[key] ?? []].flat().map((value) => `${key}=${escaped(value)}`))
  if (workspace) query.push(`workspace=${workspace}`)
  const path = route.path.replace(/:(\w+)/g, (_, key) => escaped(input[key]))
  const body = hasJsonBody ? JSON.stringify(Object.fromEntries(inBody.map((key) => [key, input[key]]))) : input.content
  const request = { method: route.method, headers: { ...headers, "x-vera-csrf": "1" }, body }
  const response = await fetch(`${server.url}${apiPrefix}${path}?${query.join("&")}`, request)
  const text = await response.text()
  const json = response.headers.get("content-type") === "application/json" ? JSON.parse(text) : undefined
  return { status: response.status, text, json, outcome: response.ok ? "allowed" : json.code }
}

const artifacts = [{ kind: "screenshot", name: "failure.png", contentType: "image/png", path: "failure.png" }]
const result = {
  kind: "steps",
  name: "x",
  status: "passed",
  durationMs: 1,
  values: {},
  attempts: [{ durationMs: 1, steps: [], artifacts }]
}

/** What a route needs that neither its schema nor its `example` can say, by the route's name or its group's. */
const arrangements = {
  // Agents run it, and none is there: no test starts, and nothing changes behind a snapshot's back.
  "environments.create": () => ({ runTarget: "agent", settings: { baseUrl: "https://staging.example.com" } }),
  "schedules.create": () => ({ isEnabled: false }),
  // The only address that these tests send to is the server's own, and no rule sends anything behind their back.
  notifications: ({ server }, route) => ({
    ...("destination" in route.fields && { destination: { kind: "webhook", url: `${server.url}/healthz` } }),
    ...("isEnabled" in route.fields && { isEnabled: false })
  }),
  "maps.merge": () => ({ content: encodeMap(packMap([])) }),
  // Nothing but the server under test may be asked, and it is no model.
  "ai.set": ({ server }) => ({ baseUrl: `${server.url}/model` }),
  // With a key, a draft would go on behind a snapshot's back.
  "testProposals.cover": ({ call }) => call(api.ai.remove).then(() => ({})),
  "scenarios.setLimits": () => ({ perHour: 100 }),
  "scenarios.promote": async ({ call, ids }) => ({
    runId: (await call(api.runs.list, { projectId: ids.projectId, source: "scenario" })).json.items[0]?.id
  }),
  "suiteRuns.upload": () => ({ results: [{ testKey: "x", file: "x", name: "x", result }] }),
  "runs.attach": async ({ call }) => ({ runId: (await call(api.suiteRuns.upload)).json.runIds[0] }),
  async "runs.artifact"(workspace) {
    const file = await workspace.inputFor(api.runs.attach)
    await workspace.call(api.runs.attach, file)
    return { runId: file.runId }
  },
  "leases.startSuite": ({ ids }) => ({ suite: ids.suiteId }),
  async leases({ call, ids, server }, route) {
    if (!("token" in route.fields)) return {}
    const { id: runId } = (await call(api.runs.start, { testId: ids.testId, role: "member" })).json
    const take = async () => {
      const { lease } = (await call(api.leases.take)).json
      return lease.runId === runId ? lease.token : take()
    }
    const token = await take()
    if (route === api.leases.unlockRole) {
      await server.query("delete from role_locks where workspace_id = $1", ids.workspaceId)
      await call(api.leases.lockRole, { runId, token })
    }
    return { runId, token, ...("result" in route.fields && { result }) }
  }
}

/** As a function, since Postgres then plans this long query once, and not for each of hundreds of snapshots. */
const defineEveryRow = async (server) => {
  const tables = await server.query(`select table_name as name from information_schema.columns
    where table_schema = 'public' and column_name = 'workspace_id' and table_name <> 'usage_counters'`)
  const parts = tables.map(({ name }) => `select it::text from ${name} it where workspace_id = $1`)
  await server.query(`create or replace function every_row(uuid) returns json language plpgsql
    set plan_cache_mode = force_generic_plan as $$ begin return (select json_agg(it order by it)
      from (select it::text from workspaces it where id = $1 union all ${parts.join(" union all ")}) as rows); end $$`)
}

/** A workspace with a caller of every kind, and one of every noun that the contract has a route to make. */
export const furnish = async (server) => {
  const { workspaceId, projectId, agentToken } = await server.workspace()
  await server.query("delete from members where workspace_id = $1", workspaceId)
  const callers = { agent: { authorization: `Bearer ${agentToken}` } }
  for (const role of memberRoles)
    callers[role] = { workspace: workspaceId, cookie: (await server.person(workspaceId, role)).jar.cookie }
  const { memberId, userId } = await server.person(workspaceId)
  const ids = { workspaceId, projectId, memberId, userId }
  await defineEveryRow(server)

  const workspace = {
    server,
    ids,
    callers,
    callerFor: (route) => (route.access === "agent" ? callers.agent : callers.owner),
    async inputFor(route, isFull?) {
      const arrange = arrangements[route.name] ?? arrangements[route.name.split(".")[0]]
      return { ...sampleInput(route, ids, isFull), ...(await arrange?.(workspace, route)) }
    },
    call: async (route, input?) =>
      send(server, route, input ?? (await workspace.inputFor(route)), workspace.callerFor(route)),
    /** Every row that the workspace has, as text. */
    dump: async () => (await server.query("select every_row($1) as rows", workspaceId))[0].rows ?? []
  }
  for (const role of ["viewer", "member", "admin"]) {
    const { json } = await workspace.call(api.tokens.create, { kind: "workspace", name: role, role })
    callers[`${role} token`] = { authorization: `Bearer ${json.token}` }
  }

  let waiting = allRoutes.filter(
    (it) => inWorkspace(it) && it.access !== "agent" && /POST|PUT/.test(it.method) && !/cancel/.test(it.name)
  )
  for (;;) {
    const route = waiting.find((it) => idsIn(sampleInput(it, ids)).every(({ value }) => value))
    if (!route) return withMorning(workspace)
    waiting = waiting.filter((it) => it !== route)
    const { json } = await workspace.call(route)
    if (json?.id && idFieldOf(route)) ids[idFieldOf(route)] ??= json.id
  }
}
