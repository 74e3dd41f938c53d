// What one step costs in Vera and in Playwright Test, on the same page of the same browser.
// Usage: node bench/stepCost.mjs [rounds]
import { createServer } from "node:http"
import { chromium, expect } from "@playwright/test"
import { createRunner, findChromium } from "@vera/runner"
import { median } from "./lib/statistics.mjs"

const rounds = Number(process.argv[2] ?? 3)
const rows = Array.from({ length: 50 }, (_, n) => `<li><a href="#${n}">Product ${n}</a> <b>$${n}.00</b></li>`).join("")
const html = `<!doctype html><label>Coupon <input></label><button>Pay</button><p data-testid="total">$42.00</p>
  <button onclick="later()">Load</button><div id="slot"></div><ul>${rows}</ul>
  <script>
    let calls = 0
    // The answer comes after 30 to 300 ms, so that no schedule of polling is favoured.
    const later = () => {
      slot.innerHTML = ""
      setTimeout(() => (slot.innerHTML = "<button>Ready</button>"), 30 + 30 * (calls++ % 10))
    }
  </script>`
const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(html))
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
const baseUrl = `http://127.0.0.1:${server.address().port}`

const found = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })
const browser = await chromium.launch({ executablePath: found?.path })
const page = await browser.newPage()
const runner = await createRunner({ baseUrl, page, evidence: "never" })

const button = (name) => ({ role: "button", name })
const click = (name) => [{ action: "click", target: button(name) }, () => page.getByRole("button", { name }).click()]
const cases = {
  "assert text": [
    [
      { action: "expect", target: { testId: "total" }, text: "$42.00" },
      () => expect(page.getByTestId("total")).toHaveText("$42.00")
    ]
  ],
  fill: [[{ action: "fill", target: { label: "Coupon" }, value: "TEN" }, () => page.getByLabel("Coupon").fill("TEN")]],
  click: [click("Pay")],
  "click, then assert what comes 165 ms later": [
    click("Load"),
    [
      { action: "expect", target: button("Ready"), visible: true },
      () => expect(page.getByRole("button", { name: "Ready" })).toBeVisible()
    ]
  ],
  "click, then click what comes 165 ms later": [click("Load"), click("Ready")]
}

const measure = async (work, repeats) => {
  await page.goto(baseUrl)
  await page.getByRole("button", { name: "Pay" }).waitFor()
  const [startMs, startCpu] = [performance.now(), process.cpuUsage()]
  await work()
  const { user, system } = process.cpuUsage(startCpu)
  return { ms: (performance.now() - startMs) / repeats, cpuMs: (user + system) / 1000 / repeats }
}

console.log(
  "| Steps | Playwright | Vera | Playwright, CPU in Node | Vera, CPU in Node |\n| --- | --- | --- | --- | --- |"
)
for (const [name, once] of Object.entries(cases)) {
  const repeats = once.length === 1 ? 30 : 10
  const pairs = Array.from({ length: repeats }, () => once).flat()
  const playwright = async () => {
    for (const [, act] of pairs) await act()
  }
  const vera = async () => {
    const run = await runner.run(pairs.map(([step]) => step))
    if (run.status !== "passed") throw new Error(JSON.stringify(run))
  }
  const samples = []
  for (let round = 0; round <= rounds; round++)
    samples.push([await measure(playwright, repeats), await measure(vera, repeats)])
  // The first round warms both up.
  const cell = (key) => [0, 1].map((side) => `${median(samples.slice(1).map((pair) => pair[side][key])).toFixed(1)} ms`)
  console.log(`| ${[name, ...cell("ms"), ...cell("cpuMs")].join(" | ")} |`)
}
await runner.close()
await browser.close()
server.close()
