import { expect, it } from "vitest"
import { veraIn } from "../../cli/test/app.ts"
import { repository } from "../../impact/test/repository.ts"
import { startSite } from "../../runner/test/steps/stage.ts"
import { createVera } from "../src/index.ts"

const site = await startSite()
const page = (id, name) => `<button data-testid=${id} onclick="out.textContent = 'added'">Add</button><br><br><br><br>
  <button onclick="out.textContent = 'paid'">${name}</button><p id=out></p>`
const test = (name, ...steps) =>
  `name: ${name}\nactionTimeoutMs: 300\nsteps:\n${steps.map((it) => `  - ${it}\n`).join("")}`
const open = (path) => `{ action: goto, url: ${path}, timeoutMs: 20000 }`
const shows = (text) => `{ action: expect, target: { css: "#out" }, text: ${text} }`
const add = "{ action: use, group: add }"
const group = ".vera/groups/add.yaml"

const project = async (tests) => {
  const repo = repository({
    ".vera/config.json": {
      environments: { local: { baseUrl: site.url }, other: { baseUrl: site.url, default: false } }
    },
    [group]: "\uFEFF# Adds one\r\n- action: click\r\n  target: { testId: add } # the first\r\n",
    ...Object.fromEntries(
      Object.entries(tests).map(([name, steps]) => [`.vera/tests/${name}.yaml`, test(name, ...steps)])
    )
  })
  const vera = createVera({ cwd: repo.root })
  const run = async () => (await vera.test({ evidence: "never" })).results.map((it) => it.status)
  expect(new Set(await run())).toEqual(new Set(["passed"]))
  return { ...repo, vera, run }
}

it("makes one proposal of one cause, applies only what needs no person, and keeps every decision", async () => {
  const path = site.serve(page("add", "Pay"))
  const { vera, run, read, edit, git, root } = await project({
    one: [open(path), add, shows("added")],
    two: [open(path), add, add, shows("added")],
    pay: [open(path), "{ action: click, target: { role: button, name: Pay } }", shows("paid")]
  })
  const original = read(group)
  site.serve(page("put", "Buy"), path)
  await run()

  const { proposals, refusals } = await vera.fix()
  const [shared, flagged] = [false, true].map((it) => proposals.find(({ needsPerson }) => needsPerson === it))
  expect([refusals, git("status", "--porcelain")]).toEqual([[], ""])
  expect(shared.tests.map((it) => it.name).sort()).toEqual(["one", "two"])
  expect(shared.diff).toContain("\n+  target: { testId: put } # the first\n")

  const { stdout } = await veraIn(root, ["fix", "--yes"])
  expect(stdout).toContain(`Applied ${shared.id}`)
  expect(stdout).toContain('May be a bug: Its name changed from "Pay" to "Buy".')
  expect([read(group), git("diff", "--name-only")]).toEqual([original.replace("testId: add", "testId: put"), group])

  edit(".vera/tests/pay.yaml", "steps:", "# Edited\nsteps:")
  await expect(vera.repairs.apply(flagged.id)).rejects.toThrow("void")
  const [again] = (await vera.fix()).proposals
  expect((await vera.repairs.apply(again.id)).status).toBe("applied")

  const { audit } = await vera.repairs.undo(shared.id)
  expect([read(group), audit.map((it) => it.status)]).toEqual([original, ["staged", "applied", "undone"]])
  expect(read(".vera/tests/pay.yaml")).toContain("{ role: button, name: Buy }")
  expect((await vera.fix()).refusals.map((it) => it.reason)).toEqual(["rejected", "rejected"])
})

it("refuses a target that a YAML alias shares, and flags one that another test expects to be absent", async () => {
  const path = site.serve(page("add", "Pay"))
  const { vera, run, root } = await project({
    aliased: [
      open(path),
      "{ action: click, target: &add { testId: add } }",
      "{ action: set, variables: { a: *add } }",
      shows("added")
    ],
    one: [open(path), add, shows("added")],
    blank: [
      open(site.serve("<p id=out>none</p>")),
      shows("none"),
      "{ action: expect, target: { testId: add }, count: 0 }"
    ]
  })
  site.serve(page("put", "Pay"), path)
  await run()
  expect(await createVera({ cwd: root, env: "other" }).fix()).toMatchObject({
    refusals: [],
    warnings: [expect.stringContaining("--env local")]
  })
  const { proposals, refusals } = await vera.fix({ yes: true })
  expect(refusals).toMatchObject([{ test: { name: "aliased" }, reason: "not-editable" }])
  expect(proposals).toMatchObject([
    { status: "staged", changes: [{ flags: [{ message: expect.stringContaining('"blank"') }] }] }
  ])
  await veraIn(root, ["fix", "--reject", proposals[0].id])
  expect((await veraIn(root, ["fix", "--log"])).stdout).toMatch(/staged by vera-agent fix\n.* rejected by /)
})
