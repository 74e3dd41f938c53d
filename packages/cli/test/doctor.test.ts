import { createVera } from "@vera/sdk"
import { expect, it } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { useServer } from "../../server/test/testServer.ts"
import { calculator } from "./app.ts"
import { connected, machine, scratch } from "./team/team.ts"

const server = useServer()
const said = ({ report }, subject) =>
  report.findings.flatMap((it) => (it.subject === subject ? `${it.status}: ${it.message}` : [])).join("\n")

it("names the setting that turns source maps on, without which any edit makes every footprint stale", async () => {
  const app = await calculator({ "vite.config.js": "export default { logLevel: 'error' }" })
  expect(await app.vera("test")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("build unverified"),
    stderr: expect.stringMatching(/No source map.*sourcemap/s)
  })
  const recorded = await app.vera("doctor --json")
  expect(recorded.code).toBe(0)
  expect(said(recorded, "browser")).toMatch(/^ok: Chromium \d+/)
  expect(said(recorded, "git")).toMatch(/^ok: Changes are counted from main/)
  expect(said(recorded, "source maps")).toMatch(/^warning: 2 tests .*sourcemap: true.* in vite.config.js/)
  expect(said(recorded, "map")).toMatch(/^ok: 2 of 2 tests/)

  app.write({ "src/maths.js": app.read("src/maths.js").replace("a + b", "b + a") })
  expect((await app.vera("check --json")).report).toMatchObject({
    changes: [{ effect: "blind" }],
    tests: { length: 2 }
  })
  const { code, stdout } = await app.vera("doctor --base nowhere", { VERA_BROWSER: "/no/chromium" })
  expect(code).toBe(2)
  expect(stdout).toMatch(/problem +browser +.*Set VERA_BROWSER/)
  expect(stdout).toMatch(/problem +git +.*"nowhere".*such as main/)
  expect(stdout).toMatch(/warning +map +0 of 2 tests .* 2 stale .*check --run/)
})

it("examines roles and secrets outside a repository's history, and shows no value", async () => {
  const environment = { baseUrl: "http://127.0.0.1:1", role: "member", secrets: ["PIN", "PASSWORD"] }
  const repo = repository({
    ".vera/config.json": { environments: { local: environment } },
    ".vera/roles/admin.json": { name: "Log in", steps: [{ action: "goto", url: "/" }] }
  })
  const { vera } = machine({ PASSWORD: "open-sesame", PIN: "" })
  const found = await vera(repo.root, "doctor --json")
  repo.write({ ".vera/tests/a.json": { name: "A", role: null, steps: [{ action: "goto", url: "/{{page}}" }] } })
  expect(said({ report: await createVera({ cwd: repo.root }).doctor() }, "tests")).toMatch(
    /problem: 1 step test.*page/s
  )
  expect(said(found, "roles")).toMatch(/^ok: "admin" logs in.*\nproblem: .*role capture member/)
  expect(said(found, "secrets")).toMatch(/^warning: Not set: PIN\./)
  expect(said(found, "tests")).toMatch(/^problem: There are no tests/)
  expect(found.stdout).not.toContain("open-sesame")
  expect(said(await vera(scratch(), "doctor --json"), "git")).toMatch(/^problem: .*git init/)
})

it("tells a refused token from a missing one", async () => {
  const { vera, token } = await connected(server, { "README.md": "" })
  const partly = await vera("doctor --json", { VERA_AGENT_TOKEN: "" })
  expect(said(partly, "server")).toMatch(/^ok: .* has the project/)
  expect(said(partly, "agent token")).toMatch(/^warning: .*vera-agent login/)
  const refused = await vera("doctor --json", { VERA_TOKEN: `${token}x` })
  expect(said(refused, "API token")).toMatch(/^problem: /)
  expect(said(refused, "agent token")).toMatch(/^ok: /)
  expect(partly.stdout + refused.stdout).not.toContain(token)
})
