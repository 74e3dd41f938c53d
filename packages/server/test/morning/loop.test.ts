import { expect, it } from "vitest"
import { newProject, serve, untilEnded } from "../queue/project.ts"
import { databases, useServer } from "../testServer.ts"
import { mailReceiver, subscribe } from "./receivers.ts"

const server = useServer(databases.at(-1), { workers: 1, allowPrivate: "127.0.0.1" })

it("notices a changed app overnight, proves a repair, tells of it, and is green after one approval", async () => {
  let testId = "pay"
  const app = await serve((request, response) => {
    if (request.url === "/") return '<main><h1>Shop</h1><a href="/cart">Cart</a></main>'
    if (request.url !== "/cart") return void response.writeHead(404).end()
    const button = `<button data-testid="${testId}" onclick="note.textContent = 'Thanks'">Pay now</button>`
    return `<main><h1>Cart</h1><a href="/">Keep shopping</a>${button}<p id="note">Not paid</p></main>`
  })
  const { api, projectId, save, ended } = await newProject(server, { runTarget: "server", baseUrl: app.url })
  const mail = await mailReceiver()
  const digest = await subscribe(server, api, mail.destination, { event: "digest" })
  const steps = [
    { action: "goto", url: "/cart" },
    { action: "click", target: { testId: "pay" }, timeoutMs: 5000 },
    { action: "expect", target: { css: "#note" }, text: "Thanks" }
  ]
  const test = await save("Member pays", { steps, rules: ["can-pay"] })
  const run = async () => (await ended((await api.runs.start({ testId: test, evidence: "never" })).id)).status
  const scan = async () => {
    const { id: scanId } = await api.radar.scan({ projectId })
    return untilEnded(() => api.radar.wait({ scanId }))
  }

  expect(await run()).toBe("passed")
  expect(await scan()).toMatchObject({ status: "passed", isFirst: true, summary: { pageCount: 2 } })
  expect(await digest.morning()).toEqual([])

  testId = "checkout-submit"
  expect(await scan()).toMatchObject({ status: "passed", changes: 1 })
  const [change] = (await api.radar.changes({ projectId })).items
  expect(change).toMatchObject({
    pattern: "/cart",
    testsAtRisk: [{ test, through: "element" }],
    rulesAtRisk: ["can-pay"]
  })
  for (const side of ["before", "after"])
    expect((await api.radar.screenshot({ changeId: change.id, side })).type).toMatch(/^image\//)

  let [repair] = (await api.repairs.list({ projectId })).items
  while (repair.status === "proving") repair = await api.repairs.wait({ repairId: repair.id })
  expect(repair).toMatchObject({ status: "staged", needsPerson: false, refusal: null })
  await digest.morning()
  expect(mail.mails).toMatchObject([{ subject: "Vera: 1 changed page and 1 repair to review" }])
  expect(mail.mails[0].text).toMatch(/Tests at risk \(1\)\s+• Member pays\s+Rules at risk \(1\)\s+• can-pay/)

  await api.repairs.approve({ repairId: repair.id })
  await api.radar.review({ changeId: change.id, disposition: "expected" })
  expect(await run()).toBe("passed")
  expect(await scan()).toMatchObject({ status: "passed", changes: 0 })
  expect(await digest.morning()).toHaveLength(1)
  expect((await api.runs.list({ projectId })).items.map(({ status }) => status)).toEqual(["passed", "passed"])
}, 180_000)
