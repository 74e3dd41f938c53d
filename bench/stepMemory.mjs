// Runs `vera-agent test` on a long suite, and compares the memory of its process tree at test 200 with that at the end.
// The app is part of the tree, since the run starts and records it. It needs Linux, for proportional set sizes.
import { spawn } from "node:child_process"
import { once } from "node:events"
import { readdirSync, readFileSync } from "node:fs"
import { createServer } from "node:http"
import { readArguments } from "./lib/readArguments.mjs"
import { veraBin } from "./lib/runVera.mjs"
import { mean } from "./lib/statistics.mjs"
import { stage } from "./steps/stage.mjs"

const options = readArguments("node bench/stepMemory.mjs <built app> --suite shop|it-tools [--tests N]", {
  suite: undefined,
  tests: 1000
})
const { default: suite } = await import(`./steps/${options.suite}.mjs`)

const read = (pid, file) => {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8")
  } catch {
    return ""
  }
}
const treeOf = (root) => {
  const parents = readdirSync("/proc").map((pid) => [pid, /^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1]])
  const tree = [`${root}`]
  for (const parent of tree) tree.push(...parents.flatMap(([pid, ppid]) => (ppid === parent ? pid : [])))
  return tree
}
const megabytes = (pid) => Number(/^Pss:\s*(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0) / 1024

// Every tenth test calls here as its last step, and waits while the tree is measured.
const samples = []
const meter = createServer(({ url }, response) => {
  const [own, ...others] = treeOf(vera.pid).map(megabytes)
  samples.push({ test: Number(url.slice(1)), own, all: others.reduce((sum, it) => sum + it, own) })
  response.end()
})
await once(meter.listen(0, "127.0.0.1"), "listening")

const tests = Array.from({ length: options.tests }, (_, at) => {
  const { name, steps, ...rest } = suite.tests[at % suite.tests.length]
  const measure = { action: "http", url: `http://127.0.0.1:${meter.address().port}/${at + 1}` }
  return { ...rest, name: `${name} ${at + 1}`, steps: at % 10 === 9 ? [...steps, measure] : steps }
})
const { root } = await stage(options.app, { ...suite, tests })
const vera = spawn(veraBin, ["test"], { cwd: root, stdio: "ignore" })
const [code] = await once(vera, "exit")
meter.close()

// Pages are replaced as they grow, so single samples rise and fall.
const upTo = (last, key) => mean(samples.flatMap((it) => (it.test > last - 100 && it.test <= last ? it[key] : [])))
for (let last = 100; last <= options.tests; last += 100)
  console.log(
    `tests ${last - 99} to ${last}: ${upTo(last, "all").toFixed(0)} MB, of which vera-agent ${upTo(last, "own").toFixed(0)} MB`
  )
const at = (test) => samples.find((it) => it.test === test)?.all
console.log(`At the end against test 200: ${(at(options.tests) / at(200)).toFixed(2)}×`)
console.log(`The means of the hundred tests up to each: ${(upTo(options.tests, "all") / upTo(200, "all")).toFixed(2)}×`)
console.log(`vera-agent exited with ${code}.`)
process.exitCode = code
