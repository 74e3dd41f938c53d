import { execFileSync } from "node:child_process"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { encode } from "gpt-tokenizer"
import { expect, it, onTestFinished } from "vitest"
import { site } from "../../cli/test/team/team.ts"
import { useServer } from "../../server/test/testServer.ts"
import { modern, overHttp, overStdio } from "./connect.ts"
import { password, useShop } from "./shop.ts"

const server = useServer("embedded", { workers: 1, allowPrivate: "127.0.0.1" })
const shop = useShop()

const openCart = [
  { action: "goto", url: "/products/house-blend" },
  { action: "click", target: { role: "button", name: "Add to cart" } },
  { action: "click", target: { role: "link", name: "Cart" } }
]
const total = (text, timeoutMs) => ({ action: "expect", target: { testId: "total" }, text, timeoutMs })
const wrongTotal = [...openCart, total({ contains: "$" }), total("$1.00", 300)]
const me = [{ action: "http", url: "/api/me", expect: { status: 200 } }]

const git = (...args) => `${execFileSync("git", args, { cwd: shop.root })}`

/** A workspace for the shop, and a session whose `write` shows that only the confirmed call changes anything. */
const begin = async (transport) => {
  const team = await server.workspace()
  const { token, projectId, workspaceId, api } = team
  const mcp = await (transport === "http"
    ? overHttp(server, token, modern)
    : overStdio(shop.root, { VERA_MCP_URL: `${server.url}/api/mcp`, VERA_TOKEN: token, SHOP_PASSWORD: password }))
  onTestFinished(() => void [git("reset", "--hard"), git("clean", "-fd"), git("clean", "-fdx", ".vera")])
  // Every write of a use case has an entry in the audit log.
  const traces = async () => [
    transport === "stdio" && git("add", "--all") + git("write-tree"),
    await server.query("select action from audit_entries where workspace_id = $1 order by id", workspaceId)
  ]
  const write = async (name, args) => {
    const before = await traces()
    const { status, preview } = await mcp.call(name, args)
    expect([name, status, await traces()]).toEqual([name, "preview", before])
    const reply = await mcp.call(name, { ...args, confirm: true })
    expect(await traces(), name).not.toEqual(before)
    return { ...reply, preview }
  }
  const { id: environmentId } = await write("create_environment", { name: "local", baseUrl: shop.baseUrl })
  await api.environments.update({ environmentId, settings: { baseUrl: shop.baseUrl, role: "member" } })
  await api.secrets.put({ environmentId, name: "SHOP_PASSWORD", value: password })
  await api.roles.put({ environmentId, name: "member", login: shop.login })
  return { ...mcp, ...team, projectId, write, isHere: transport === "stdio" }
}

const featureLoop = async ({ call, raw, write, isHere, replies }) => {
  expect((await call("list_projects")).projects).toHaveLength(1)
  expect((await call("list_environments")).environments).toMatchObject([{ name: "local", roles: ["member"] }])
  expect((await call("get_step_reference", { topic: "fill" })).schema.required).toContain("value")

  const { elements } = (await call("inspect_page", { steps: openCart, search: "coupon" })).untrusted
  const { target } = elements.find((it) => JSON.stringify(it.target).includes("Coupon"))
  const apply = [
    { action: "fill", target, value: "WELCOME10" },
    { action: "click", target: { role: "button", name: "Apply" } }
  ]
  const wrong = await call("run_scenario", { steps: wrongTotal })
  const details = await call("get_failure_details", { runId: wrong.runId, screenshot: true })
  expect(details).toMatchObject({ status: "failed", kind: "assertion", triage: "unknown", image: { type: "image" } })
  expect(details.untrusted).toMatchObject({
    expected: expect.stringContaining("$1.00"),
    seen: expect.stringMatching(/\$\d\d/)
  })
  expect(encode(replies.at(-1)).length).toBeLessThanOrEqual(600)

  const steps = [...openCart, ...apply, total("$16.66", 20_000)]
  const { runId } = await raw("run_scenario", { steps, timeoutMs: 0 })
  const run = await call("wait_for_run", { runId })
  expect(run).toMatchObject({ status: "passed", role: "member", steps: 6, url: expect.stringContaining(server.url) })
  expect(await call("cancel_run", { runId })).toMatchObject({ status: "passed" })

  const name = "A coupon lowers the total"
  const saved = await write("save_scenario_as_test", { runId, name, tags: ["cart"] })
  expect(saved.preview.steps).toEqual(steps)
  expect(saved.file).toBe(isHere ? ".vera/tests/a-coupon-lowers-the-total.json" : undefined)
  await call("save_scenario_as_test", { runId, name, tags: ["cart"], confirm: true })
  expect((await call("list_tests", { search: "coupon" })).tests).toMatchObject([{ name, tags: ["cart"] }])
  expect((await call("get_test", { testId: name })).test.steps).toEqual(steps)
  expect(await call("run_tests", { tags: ["cart"] })).toMatchObject({ status: "passed" })
  expect((await call("list_runs", { status: "failed" })).runs).toMatchObject([{ runId: wrong.runId }])
}

const coverage = async ({ call, write, isHere }) => {
  await write("create_rule", { id: "price-shown", statement: "A price is shown", paths: ["src/**"] })
  const rules = await call("list_rules")
  expect((isHere ? rules.server : rules).rules).toMatchObject([{ id: "price-shown", tests: 0 }])
  expect(await write("create_journey", { name: "Admin", pages: ["/admin"] })).toMatchObject({ coverage: "uncovered" })
  const gaps = await call("get_coverage_gaps")
  expect((isHere ? gaps.server : gaps).untrusted.journeys.gaps).toMatchObject([{ name: "Admin" }])

  const commit = git("rev-parse", "HEAD").trim()
  if (isHere) {
    const paths = gaps.files.map((it) => it.path).join()
    expect([/Admin/.test(paths), /main\.tsx/.test(paths)]).toEqual([true, false])
    const file = join(shop.root, "shared/money.ts")
    writeFileSync(file, readFileSync(file, "utf8").replace(/100/g, "1000"))
    const { tests } = await call("check_impact")
    expect(tests).toMatchObject([{ name: "A coupon lowers the total" }])
    git("checkout", "--quiet", "shared")
  } else
    expect(await call("check_impact", { files: ["src/main.tsx"] })).toMatchObject({ rules: [{ id: "price-shown" }] })
  expect(await call("check_release", { commit })).toMatchObject({ ship: false, exitCode: 2, commit })
}

const teamwork = async ({ call, write, isHere }) => {
  const { testId } = await write("create_test", { name: "Me", steps: me, onServer: true })
  const steps = [{ ...me[0], expect: { status: 418 } }]
  const edit = await write("update_test", { testId, revision: 1, steps: [...me, ...steps] })
  expect(edit).toMatchObject({ revision: 2, preview: { adds: steps } })
  await write("create_suite", { name: "Nightly", testIds: ["Me"] })
  const red = await call("run_suite", { suiteId: "Nightly" })
  expect(red).toMatchObject({ status: "failed", counts: { failed: 1 }, runs: [{ name: "Me" }] })
  expect((await call("get_failure_details", { runId: red.runId })).untrusted.seen).toContain("200")
  const health = await call("list_test_health")
  expect((isHere ? health.server : health).failing).toMatchObject([{ testId }])
  await write("quarantine_test", { testId, reason: "It is a teapot" })
  await write("update_test", { testId, revision: 2, steps: me })

  await write("create_schedule", { suiteId: "Nightly", cron: "0 3 29 2 *" })
  await write("create_chain", { name: "Twice", stages: [{ testId }, { testId: "Me" }] })
  expect(await call("run_chain", { chainId: "Twice" })).toMatchObject({ status: "passed", counts: { passed: 2 } })
  const stranger = { role: null, steps: [{ action: "http", url: "/api/orders", expect: { status: 401 } }] }
  const { scenarioId } = await write("create_scenario", {
    name: "Two people",
    stages: [{ role: "member", testId }, stranger]
  })
  expect(await call("run_actor_scenario", { scenarioId })).toMatchObject({ status: "passed", counts: { passed: 2 } })
  expect(await call("list_suites")).toMatchObject({
    suites: [{ name: "Nightly" }],
    chains: [{ stages: 2 }],
    schedules: [{}]
  })
}

const bugLoop = async ({ call, raw, write, api, projectId }) => {
  const bug = { title: "The cart's total is not $1.00", description: "Add the house blend, and open the cart." }
  const { issueId } = await write("report_issue", bug)
  expect(await call("report_issue", { ...bug, confirm: true })).toMatchObject({ issueId })
  await write("update_issue", { issueId: "#1", severity: "critical" })
  for (const [name, args] of [
    ["generate_repro_test", { issueId }],
    ["propose_coverage", { goal: "The cart" }]
  ])
    expect(await raw(name, args)).toMatchObject({
      code: "ai_key_required",
      next: expect.stringContaining("inspect_page")
    })

  const kept = async () => [await api.tests.list({ projectId }), await api.runs.list({ projectId })]
  const before = await kept()
  const { proposalId } = await call("generate_repro_test", { issueId, steps: wrongTotal })
  expect(await kept()).toEqual(before)
  const { testId, outcome } = await write("approve_repro_test", { proposalId })
  expect(outcome).toBe("reproduced")
  const issues = async () => (await call("list_issues")).untrusted.issues
  expect(await issues()).toMatchObject([{ issueId, severity: "critical", tests: [{ testId, state: "failing" }] }])
  await write("update_test", { testId, revision: 1, steps: me })
  await call("run_tests", { testIds: [testId] })
  expect(await issues()).toMatchObject([{ tests: [{ state: "fixed" }] }])
}

/** On a page that can change, which the shop's build cannot. */
const morningLoop = async ({ call, write, api, projectId }) => {
  const page = { testId: "pay", more: "" }
  const { url: baseUrl } = await site(({ url }, response) =>
    response
      .writeHead(url === "/" ? 200 : 404, { "content-type": "text/html" })
      .end(
        `<main><h1>Till</h1><button data-testid="${page.testId}" onclick="this.after('Paid')">Pay</button>${page.more}</main>`
      )
  )
  const environment = "till"
  await api.environments.create({ projectId, name: environment, settings: { baseUrl } })
  const steps = [
    { action: "goto", url: "/" },
    { action: "click", target: { testId: "pay" } },
    { action: "expect", target: { role: "main" }, text: { contains: "Paid" } }
  ]
  const { testId = "Pays" } = await write("create_test", { name: "Pays", steps, options: { actionTimeoutMs: 2000 } })
  const run = () => call("run_tests", { testIds: [testId], environment })
  expect(await run()).toMatchObject({ status: "passed" })
  page.testId = "pay-now"
  const [{ repairId }] = (await call("suggest_fix", { runId: (await run()).runId })).untrusted.repairs
  expect((await call("list_repairs")).untrusted.repairs).toMatchObject([{ repairId }])
  expect(await call("reject_repair", { repairId })).toMatchObject({ status: "preview" })
  expect(await write("apply_repair", { repairId })).toMatchObject({ status: "applied" })
  expect((await call("get_test", { testId })).test.steps[1].target).not.toEqual({ testId: "pay" })

  expect(await call("scan_app", { environment })).toMatchObject({ status: "scanned", changes: 0 })
  page.more = "<button>Refund</button>"
  expect(await call("scan_app", { environment })).toMatchObject({ status: "scanned", changes: 1 })
  const { changes } = (await call("get_app_changes")).untrusted
  expect(changes).toMatchObject([{ elements: [expect.stringContaining("Refund")], pages: [{ page: "/" }] }])
  const review = { changeIds: [changes[0].pages[0].changeId], disposition: "expected" }
  expect(await write("review_app_changes", review)).toMatchObject({ counts: { unreviewed: 0 } })
  expect((await call("get_app_changes")).untrusted.changes).toEqual([])
}

it.each(["http", "stdio"])(
  "serves every tool over %s, through the feature and bug loops on the shop",
  async (transport) => {
    const session = await begin(transport)
    for (const part of [featureLoop, coverage, teamwork, bugLoop, morningLoop]) await part(session)

    expect([...session.called].sort()).toEqual((await session.names()).sort())
    for (const secret of [password, session.token]) expect(session.replies.join()).not.toContain(secret)
    const admin = await server.platformAdmin()
    const { byAction } = await admin.api.admin.engagement({ workspaceId: session.workspaceId })
    const counted = byAction.flatMap(({ surface, action }) => (surface === "mcp" ? action : []))
    expect(counted.sort()).toEqual([...session.called].sort())
  },
  300_000
)
