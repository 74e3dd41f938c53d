import { once } from "node:events"
import { readdirSync, readFileSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { buildApp } from "../lib/checkout.mjs"
import { editFunctions } from "../lib/functions.mjs"
import { playwrightResults } from "../lib/runPlaywright.mjs"

/** Runs in the page. The request is synchronous, so it arrives before the test can end. */
const installGuard = (url, broken, reportsAll) => {
  const reported = new Set()
  globalThis.benchGuard ??= (id) => {
    const isBroken = broken.includes(id)
    if ((isBroken || reportsAll) && !reported.has(id)) {
      reported.add(id)
      const request = new XMLHttpRequest()
      request.open("POST", `${url}/${id}`, false)
      request.send()
    }
    if (isBroken) throw new Error("seeded fault")
  }
}

/**
 * Builds the app once, with a guard at the start of every function. The returned function runs plain Playwright with
 * the `broken` functions throwing, and gives each test the ids that it `entered`: the broken ones, or with
 * `reportsAll` every one. There is one worker, so the time of a report tells its test.
 */
export const guardedBuild = async (options, functions) => {
  editFunctions(options.app, functions, ({ id }) => `globalThis.benchGuard?.(${id})`)
  await buildApp(options)
  const output = join(options.app, options.output)
  const scripts = readdirSync(output, { recursive: true })
    .filter((file) => /\.[cm]?js$/.test(file))
    .map((file) => [join(output, file), readFileSync(join(output, file), "utf8")])
    .filter(([, code]) => code.includes("benchGuard"))
  if (scripts.length === 0) throw new Error(`No script in ${output} holds a guard. Check --build and --output.`)

  return async ({ broken = [], reportsAll = false, args = [] }) => {
    const reports = []
    const collector = createServer((request, response) => {
      reports.push({ id: Number(request.url.slice(1)), atMs: Date.now() })
      response.writeHead(204, { "access-control-allow-origin": "*" }).end()
    })
    await once(collector.listen(0, "127.0.0.1"), "listening")
    const settings = [`http://127.0.0.1:${collector.address().port}`, broken, reportsAll]
    for (const [file, code] of scripts) writeFileSync(file, `(${installGuard})(...${JSON.stringify(settings)});${code}`)
    const tests = await playwrightResults(options, ["--workers=1", "--retries=0", ...args])
    collector.close()
    const started = tests.map((test) => ({ ...test, entered: new Set() })).sort((a, b) => a.startedAtMs - b.startedAtMs)
    for (const { id, atMs } of reports) started.findLast((test) => test.startedAtMs <= atMs)?.entered.add(id)
    return started
  }
}
