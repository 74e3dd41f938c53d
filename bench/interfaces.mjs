// Is any interface slow, or any command that reads the map? Times each one that starts no browser, in a generated
// repository with a function and a constant edited. See docs/performance.md.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { createVera } from "@vera/sdk"
import { borrowCheckout } from "./lib/checkout.mjs"
import { featurePath, generateRepository, sharedPath } from "./lib/generateRepository.mjs"
import { readArguments } from "./lib/readArguments.mjs"
import { run } from "./lib/run.mjs"
import { runVera, veraBin } from "./lib/runVera.mjs"
import { describeTimes } from "./lib/statistics.mjs"

const options = readArguments("node bench/interfaces.mjs <folder> [--tests 5000] [--rounds 3]", {
  tests: 5000,
  rounds: 3
})
const { app } = options
if (!existsSync(app)) await generateRepository(app, options.tests)
borrowCheckout(app)
const scratch = mkdtempSync(join(tmpdir(), "vera-bench-"))
const [map, merged, report] = ["map.json.gz", "merged.json.gz", "check.json"].map((name) => join(scratch, name))
const edit = (path, from, to) => writeFileSync(join(app, path), readFileSync(join(app, path), "utf8").replace(from, to))
const edited = featurePath(1, 3)
edit(edited, "input * 2", "input * 20")
edit(sharedPath(150), "LIMIT = 10", "LIMIT = 11")
writeFileSync(report, (await runVera(options, ["check", "--json"])).stdout)

const command =
  (...args) =>
  async () => {
    const { code, stderr } = await runVera(options, args)
    // With no test run, a release and a report lack evidence.
    if (code !== (["release-check", "report"].includes(args[0]) ? 2 : 0))
      throw new Error(`${args[0]} exited with ${code}: ${stderr}`)
  }
const client = new Client({ name: "bench", version: "1" })
await client.connect(new StdioClientTransport({ command: veraBin, args: ["mcp"], cwd: app, env: process.env }))
const tool = (name, input) => async () => {
  const { isError, content } = await client.callTool({ name, arguments: input })
  if (isError) throw new Error(`${name}: ${content[0].text}`)
}
const vera = createVera({ cwd: app })

const cases = {
  "node -e 0": () => run(process.execPath, ["-e", "0"]),
  "library: check": () => vera.check(),
  "library: affected": () => vera.affected([edited]),
  "library: listTests": () => vera.listTests(),
  "library: findGaps": () => vera.findGaps(),
  "CLI: check": command("check"),
  "CLI: affected": command("affected", edited),
  "CLI: release-check": command("release-check", "--base", "HEAD"),
  "CLI: map export": command("map", "export", map),
  "CLI: map merge": command("map", "merge", map, map, "--out", merged),
  "CLI: report": command("report", report, "--markdown", "--junit", join(scratch, "junit.xml")),
  "CLI: doctor": command("doctor"),
  "MCP: check_impact": tool("check_impact", {}),
  "MCP: list_tests": tool("list_tests", { search: "case 3" }),
  "MCP: get_coverage_gaps": tool("get_coverage_gaps", {}),
  "MCP: check_release": tool("check_release", { base: "HEAD" })
}
for (const [name, perform] of Object.entries(cases)) {
  const times = []
  while (times.length < options.rounds) {
    const startedAt = performance.now()
    await perform()
    times.push(performance.now() - startedAt)
  }
  console.log(name.padEnd(26) + describeTimes(times))
}
await client.close()
rmSync(scratch, { recursive: true })
