// What recording its elements costs a passing step test, on a small page and on a large one.
// Usage: node bench/touchCost.mjs [rounds]
import { once } from "node:events"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { makeStepRunner } from "@vera/runner"
import * as Effect from "effect/Effect"
import { median } from "./lib/statistics.mjs"

const rounds = Number(process.argv[2] ?? 15)
const server = createServer(({ url }, response) => {
  const row = (_, n) => `<li><a href="#${n}">Product ${n}</a> <b>$${n}.00</b></li>`
  const rows = Array.from({ length: Number(url.slice(1)) }, row).join("")
  response.setHeader("content-type", "text/html")
  response.end(`<label>Coupon <input></label><button>Pay</button><p data-testid="total">$42.00</p><ul>${rows}</ul>`)
}).listen(0, "127.0.0.1")
await once(server, "listening")

const environment = { baseUrl: `http://127.0.0.1:${server.address().port}` }
const vault = { secrets: () => Effect.succeed({}) }
const steps = [
  { action: "fill", target: { label: "Coupon" }, value: "WELCOME" },
  { action: "click", target: { role: "button", name: "Pay" } },
  { action: "expect", target: { testId: "total" }, text: "$42.00" }
]

const measure = Effect.gen(function* () {
  const runner = yield* makeStepRunner({ artifactsDir: tmpdir(), workers: 1 })
  for (const rows of [50, 1000]) {
    const test = { name: "cost", steps: [{ action: "goto", url: `/${rows}` }, ...steps, ...steps] }
    const times = [[], []]
    for (let turn = 0; turn < 2 * rounds; turn++) {
      const startMs = performance.now()
      const run = yield* runner.run(
        { test, environment, evidence: "failures" },
        { vault, recordsTouches: turn % 2 > 0 }
      )
      if (run.status !== "passed") throw new Error(run.message)
      times[turn % 2].push(Math.round(performance.now() - startMs))
    }
    const [without, recorded] = times.map(median)
    console.log(`${3 * rows} elements, 6 touched: ${without} ms without recording, ${recorded} ms with it`)
  }
})
await Effect.runPromise(Effect.scoped(measure)).finally(() => server.close())
