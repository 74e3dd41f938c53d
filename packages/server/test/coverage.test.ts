import { encodeMap, packMap } from "@vera/impact"
import { describe, expect, it } from "vitest"
import { databases, useServer } from "./testServer.ts"

const commit = "0".repeat(40)
const keyOf = (title) => `playwright:e2e/shop.spec.ts › ${title}`

const footprint = (title, browser, pages) => ({
  test: keyOf(title),
  suite: "playwright.config.ts",
  project: "",
  revision: "r",
  status: "passed",
  durationMs: 1,
  recordedAtMs: 1,
  tree: { commit, dirty: {} },
  channels: { browser: new Map(Object.entries(browser)), requests: new Map(pages.map((page) => [page, ["GET"]])) }
})
const map = packMap([
  footprint("pays", { "src/cart/total.ts": ["sum"], "src/cart/tax.ts": ["rate"] }, ["/cart", "/api/quote", "/a.js"]),
  footprint("browses", { "src/cart/total.ts": [], "src/search.ts": [] }, ["/products/mug", "/products/pot"])
])
const file = (path, ...names) => ({ path, functions: names.map((name, at) => ({ name, line: at + 1 })) })
const rule = (key, rest) => ({ key, statement: key, paths: [], routes: [], tests: [], ...rest })
const inventory = {
  version: 1,
  files: [
    file("src/cart/total.ts", "sum", "refund"),
    file("src/cart/tax.ts", "rate"),
    file("src/search.ts", "find"),
    file("src/admin.ts", "report", "ban")
  ],
  rules: [
    rule("claimed", { tests: [keyOf("pays")] }),
    rule("reached", { routes: ["POST /api/quote"] }),
    rule("bare", { paths: ["src/admin.ts"] })
  ]
}

describe.each(databases)("the coverage map on %s", (database) => {
  const server = useServer(database)
  const mapped = async () => {
    const { api, projectId } = await server.workspace()
    await api.maps.merge({ projectId, content: new Blob([encodeMap(map)]) })
    const cells = async (query) =>
      (await api.coverage.map({ projectId, ...query })).items.map((it) => `${it.status} ${it.name} ${it.tests}`)
    return { api, projectId, cells }
  }

  it("shows the code that no test ran first, folder by folder, and calls no file covered until it knows its functions", async () => {
    const { api, projectId, cells } = await mapped()
    expect(await cells({ kind: "files", search: "TAX" })).toEqual(["partial src/cart/tax.ts 1"])

    await api.coverage.putInventory({ projectId, commit, inventory })
    expect(await cells({ kind: "files" })).toEqual(["partial src 1"])
    expect(await cells({ kind: "files", folder: "src" })).toEqual([
      "uncovered admin.ts 0",
      "uncovered search.ts 0",
      "partial cart 1"
    ])
    expect(await api.coverage.cell({ projectId, kind: "files", key: "src/cart/total.ts" })).toMatchObject({
      cell: { status: "partial", reached: 1, size: 2 },
      parts: [
        { name: "refund", line: 2, tests: 0 },
        { name: "sum", line: 1, tests: 1 }
      ],
      items: [{ name: "pays", file: "e2e/shop.spec.ts" }]
    })
  })

  it("follows journeys, rules and saved tests as they change", async () => {
    const { api, projectId, cells } = await mapped()
    await api.coverage.putInventory({ projectId, commit, inventory })
    expect(await cells({ kind: "rules" })).toEqual(["uncovered bare 0", "partial reached 0", "covered claimed 1"])

    await api.journeys.create({ projectId, name: "Buy", pages: ["/products/:slug", "/orders"] })
    expect(await cells({ kind: "pages" })).toEqual([
      "uncovered /orders 0",
      "covered /cart 1",
      "covered /products/:slug 1"
    ])
    expect(await cells({ kind: "journeys" })).toEqual(["partial Buy 0"])

    const steps = ["/products/mug", "/orders"].map((url) => ({ action: "goto", url }))
    const { id } = await api.tests.create({ projectId, definition: { name: "Orders", rules: ["bare"], steps } })
    expect(await cells({ kind: "journeys" })).toEqual(["covered Buy 1"])
    expect((await api.coverage.cell({ projectId, kind: "rules", key: "bare" })).items).toEqual([
      { testKey: id, name: "Orders", file: null }
    ])

    await api.tests.update({ testId: id, revision: 1, definition: { name: "Orders", steps: steps.slice(0, 1) } })
    expect((await api.coverage.map({ projectId, kind: "pages" })).tallies).toMatchObject({
      pages: { uncovered: 1, covered: 2 },
      rules: { uncovered: 1 }
    })
  })
})
