import { expect, it } from "vitest"
import { entry, har, project } from "./project.ts"

const app = "https://shop.example.com"

it("drops assets and third parties, and names each with its line", async () => {
  const it = project({
    "a.har": har(
      entry("GET", `${app}/`, { type: "text/html", reply: "" }),
      entry("GET", `${app}/app.js`, { type: "text/javascript" }),
      entry("POST", "https://metrics.example.org/hit"),
      entry("GET", `${app}/lost`, { status: 0 })
    )
  })
  const { losses, tests } = await it.import("har")
  expect(it.json(tests[0].file).steps).toHaveLength(1)
  expect(losses.map((loss) => loss.reason.split(": ")[1]).sort()).toEqual([
    "a third party",
    "an asset",
    expect.stringMatching(/no response/)
  ])
  const line = Number(losses[0].source.split(":")[1])
  expect(
    it
      .read("a.har")
      .split("\n")
      .slice(line, line + 4)
      .join()
  ).toContain("app.js")
})

it("passes tokens and ids from responses to later requests", async () => {
  const it = project({
    "a.har": har(
      entry("GET", `${app}/in`, {
        type: "text/html",
        reply: '<input type="hidden" value="f0rm-t0ken-1" name="_csrf">'
      }),
      entry("POST", `${app}/in`, { body: "_csrf=f0rm-t0ken-1", reply: { token: "issued-token-22" } }),
      entry("POST", `${app}/orders`, {
        headers: { Authorization: "Bearer issued-token-22" },
        body: {},
        reply: { id: 7 }
      }),
      entry("PUT", `${app}/orders/7/lines/7?page=7`, { body: { orderId: 7, count: 7 } })
    )
  })
  const report = await it.import("har")
  const steps = it.json(report.tests[0].file).steps
  expect(steps).toMatchObject([
    { store: { _csrf: "text" } },
    { action: "store", as: "_csrf", secret: true },
    { form: { _csrf: "{{_csrf}}" }, store: { token: "json.token" } },
    { headers: { Authorization: "Bearer {{token}}" }, store: { id: "json.id" } },
    { url: "/orders/{{id}}/lines/7?page=7", json: { orderId: "{{id}}", count: 7 } }
  ])
  expect(new RegExp(steps[1].regex).exec('<input type="hidden" value="new" name="_csrf">')[1]).toBe("new")
  expect(report.secrets).toEqual([])
})

it("reads entries that cross the chunks of a large file", async () => {
  const reply = 'é"\\{['.repeat(100_000)
  const entries = Array.from({ length: 5 }, (_, index) =>
    entry("GET", `${app}/${index}`, { type: "text/plain", reply })
  )
  const it = project({ "a.har": har(...entries) })
  expect(it.json((await it.import("har")).tests[0].file).steps.map((step) => step.url)).toEqual([
    "/0",
    "/1",
    "/2",
    "/3",
    "/4"
  ])
})
