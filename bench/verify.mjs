// How long does `verify` take from a cold start, and what do thousands of step files add to `check`?
import { execFileSync } from "node:child_process"
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { run, succeeded } from "./lib/run.mjs"
import { runVera } from "./lib/runVera.mjs"
import { describeTimes } from "./lib/statistics.mjs"

const [rounds, stepFiles] = [7, 5000]
const app = mkdtempSync(join(tmpdir(), "vera-bench-"))
process.on("exit", () => rmSync(app, { recursive: true, force: true }))
const server = createServer((_, response) =>
  response.setHeader("content-type", "text/html").end("<button onclick='textContent = `Paid`'>Pay</button>")
)
await new Promise((resume) => server.listen(0, "127.0.0.1", resume))

const page = `- { action: goto, url: / }
- { action: click, target: { role: button, name: Pay } }
- { action: expect, target: { role: button }, text: Paid }
`
writeFileSync(join(app, "page.yaml"), page)
writeFileSync(join(app, "http.yaml"), "- { action: http, url: / }")
writeFileSync(join(app, "wrong.yaml"), "- { action: clik }")

const time = async (name, command, times = rounds) => {
  const taken = []
  while (taken.length < times) taken.push((await command()).ms)
  console.log(`${name}: ${describeTimes(taken)}`)
}
const vera = (args) => runVera({ app }, args.split(" "))
const verify = (file) => vera(`verify --steps ${file} --base-url http://127.0.0.1:${server.address().port}`)

await time("node -e 0", () => run("node", ["-e", "0"]))
await time("verify, a wrong step", () => verify("wrong.yaml"))
await time("verify, one HTTP step", async () => succeeded(await verify("http.yaml")))
await time("verify, three page steps with evidence", async () => succeeded(await verify("page.yaml")))

const git = (args) =>
  execFileSync("git", `-c user.name=Bench -c user.email=bench@example.com ${args}`.split(" "), { cwd: app })
const addTests = (count) => {
  mkdirSync(join(app, ".vera/tests"), { recursive: true })
  for (let at = 0; at < count; at++) writeFileSync(join(app, `.vera/tests/${at}.yaml`), page)
  git("add --all")
  git("commit --quiet --no-gpg-sign --message=Tests")
}
git("init --quiet --initial-branch=main")
addTests(1)
await time("the same in a repository, which checks the build", async () => succeeded(await verify("page.yaml")))
await time("check, 1 step file", async () => succeeded(await vera("check")))
addTests(stepFiles)
await time(`check, ${stepFiles} step files, first`, async () => succeeded(await vera("check")), 1)
await time(`check, ${stepFiles} step files, cached`, async () => succeeded(await vera("check")))
server.close()
