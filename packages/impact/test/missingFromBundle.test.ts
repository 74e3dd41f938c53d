import { expect, it } from "vitest"
import { missingFromBundle } from "../src/index.ts"
import { recorded } from "./recorded.ts"

it("a style sheet edited after a build that no test has run against is missing from it", async () => {
  const repo = await recorded(
    { "src/main.ts": 'import "./app.css"\n', "src/app.css": ".cart { color: red }\n" },
    { cart: { browser: ["src/main.ts"], styles: [".cart"] } }
  )
  const missing = (builtAtMs) => repo.withWorkspace((workspace) => missingFromBundle(workspace, builtAtMs))
  const beforeCheckout = Date.now() - 60_000
  expect(await missing(beforeCheckout)).toEqual([])
  repo.edit("src/app.css", "color: red", "display: none")
  expect(await missing(beforeCheckout)).toEqual(["src/app.css"])
  expect(await missing(Date.now())).toEqual([])
})
