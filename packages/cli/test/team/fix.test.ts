import { rmSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { useServer } from "../../../server/test/testServer.ts"
import { connected, site } from "./team.ts"

const server = useServer("embedded", { allowPrivate: "127.0.0.1" })

it("repairs by the record that a pass uploaded, and applies what the server approves unless it fails another test", async () => {
  const ids = { "/one": "add", "/two": "add" }
  const { url } = await site((request, response) =>
    response
      .setHeader("content-type", "text/html")
      .end(`<button data-testid=${ids[request.url]} onclick="out.textContent = 'added'">Add</button><p id=out></p>`)
  )
  const test = (name) => ({
    name,
    actionTimeoutMs: 300,
    steps: [
      { action: "goto", url: `/${name}`, timeoutMs: 20_000 },
      { action: "use", group: "add" },
      { action: "expect", target: { css: "#out" }, text: "added" }
    ]
  })
  const [file, group] = [".vera/tests/one.json", ".vera/groups/add.yaml"]
  const steps = [{ action: "click", target: { testId: "add" } }]
  const { repo, vera, api, projectId } = await connected(server, {
    ".vera/config.json": { environments: { local: { baseUrl: url } } },
    [group]: "- { action: click, target: { testId: add } }\n",
    [file]: test("one"),
    ".vera/tests/two.json": test("two")
  })
  await api.environments.create({ projectId, name: "local", runTarget: "server", settings: { baseUrl: url } })
  const { id: testKey } = (await vera("test --json")).report.results.find((it) => it.name === "one")
  rmSync(join(repo.root, ".vera/cache/touches"), { recursive: true })

  ids["/one"] = "put"
  const tests = [{ testKey, file, definition: { ...test("one"), groups: { add: { steps } } } }]
  const { id: suiteRunId } = await api.suiteRuns.start({ projectId, tests, environment: "local", evidence: "never" })
  while (!(await api.suiteRuns.wait({ suiteRunId })).finishedAt);
  const [failed] = (await api.runs.list({ projectId, status: "failed" })).items
  let repair = await api.repairs.propose({ runId: failed.id })
  while (repair.status === "proving") repair = await api.repairs.wait({ repairId: repair.id })
  expect(repair.refusal).toBeNull()
  await api.repairs.approve({ repairId: repair.id })
  expect((await vera("fix --yes --json")).report).toMatchObject({
    proposals: [],
    refusals: [{ reason: "breaks-others" }]
  })

  ids["/two"] = "put"
  await vera("test two")
  expect((await vera("fix --yes --json")).report).toMatchObject({
    proposals: [{ status: "applied", tests: [{ name: "one" }, { name: "two" }] }],
    refusals: []
  })
  expect(repo.read(group)).toContain("testId: put")
  expect((await api.repairs.get({ repairId: repair.id })).status).toBe("applied")
}, 180_000)
