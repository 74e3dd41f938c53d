import { execFile, spawnSync } from "node:child_process"
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  symlinkSync,
  writeFileSync
} from "node:fs"
import { createServer } from "node:http"
import { join } from "node:path"
import { promisify } from "node:util"
import { load } from "js-yaml"
import { describe, expect, it, onTestFinished } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { workspace } from "../../runner/test/project.ts"
import manifest from "../package.json" with { type: "json" }
import { github } from "./github.ts"

const actions = ["vera-agent-ci", "vera-run", "vera-check"]
const folderOf = (name) => join(workspace, ".github/actions", name)
const read = (name) => load(readFileSync(join(folderOf(name), "action.yml"), "utf8"))

/** Runs a composite action's shell steps as the runner does. The cache actions keep their files in `cache`. */
const runAction = async (name, given, { cwd, env = {}, scratch, cache = new Map() }) => {
  const { inputs, runs } = read(name)
  const temp = mkdtempSync(join(scratch, "runner-"))
  const context = { inputs: {}, steps: {}, runner: { temp } }
  context.github = { token: "app-token", sha: "s", event: { repository: { default_branch: "main" } } }
  const lookUp = (path) => path.split(".").reduce((value, key) => value?.[key], context) ?? ""
  const fill = (text = "") => text.replace(/\$\{\{ (\S+).*?\}\}/g, (_, path) => lookUp(path))
  for (const [input, { default: usual }] of Object.entries(inputs)) context.inputs[input] = given[input] ?? fill(usual)
  const ran = []
  let log = ""
  for (const step of runs.steps) {
    const [, path, operator, value] = /^(\S+) ([!=]=) '(.*)'$/.exec(step.if ?? "") ?? []
    if (step.if && (lookUp(path) === value) !== (operator === "==")) continue
    ran.push(step.name ?? step.uses)
    const file = fill(step.with?.path)
    if (step.uses?.includes("cache/save")) cache.set("map", readFileSync(file))
    if (step.uses?.includes("cache/restore") && cache.has("map")) writeFileSync(file, cache.get("map"))
    if (!step.run) continue
    const output = join(temp, `output-${ran.length}`)
    writeFileSync(output, "")
    const own = Object.fromEntries(Object.entries(step.env).map(([key, text]) => [key, fill(text)]))
    const runner = { GITHUB_ACTION_PATH: folderOf(name), GITHUB_OUTPUT: output, RUNNER_TEMP: temp }
    const {
      code = 0,
      stdout,
      stderr
    } = await promisify(execFile)("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
      cwd,
      env: { ...process.env, ...env, GITHUB_TOKEN: "", ...runner, ...own }
    }).catch((error) => error)
    log += stdout + stderr
    const lines = readFileSync(output, "utf8").split("\n")
    context.steps[step.id] = { outputs: Object.fromEntries(lines.map((line) => line.split("="))) }
    if (code !== 0) return { code, log, ran }
  }
  return { code: 0, log, ran }
}

/** The lines of a log that the runner would obey. */
const commandsIn = (log) => log.replace(/^::stop-commands::(\S+)$.*?^::\1::$/gms, "").match(/^ *::.*/gm) ?? []

describe.skipIf(process.platform === "win32")("the actions", () => {
  it.each(actions)("%s pins what it uses, and puts no input into a script", (name) => {
    const { inputs, runs } = read(name)
    expect(inputs["agent-version"].default).toBe(manifest.version === "0.0.0" ? "project" : manifest.version)
    for (const { uses, run } of runs.steps) {
      if (uses) expect(uses).toMatch(/@[0-9a-f]{40}$/)
      else expect(run).not.toContain("${{")
    }
  })

  it.runIf(spawnSync("actionlint", ["-version"]).status === 0)(
    "pass actionlint, in the documented workflows and step by step",
    () => {
      const manual = readFileSync(join(workspace, "docs/ci.md"), "utf8")
      const documented = Array.from(manual.matchAll(/```yaml\n(name:.*?)```/gs), ([, text]) =>
        text.replace(/\S+(\/\.github\/actions\/[\w-]+)@\S+/g, ".$1")
      )
      // actionlint reads an action's inputs, and checks steps only in a workflow.
      const inlined = actions.map((name) => {
        const inputs = Object.keys(read(name).inputs).map((input) => [input, { type: "string" }])
        const jobs = { action: { "runs-on": "ubuntu-latest", steps: read(name).runs.steps } }
        return JSON.stringify({ on: { workflow_call: { inputs: Object.fromEntries(inputs) } }, jobs })
      })
      const workflows = [...documented, ...inlined].map((text, at) => [`.github/workflows/${at}.yml`, text])
      const { root } = repository(Object.fromEntries(workflows))
      cpSync(join(workspace, ".github/actions"), join(root, ".github/actions"), { recursive: true })
      expect(documented.length).toBeGreaterThan(2)
      // The variables that the steps use are set in the file that they source.
      const lint = spawnSync("actionlint", ["-ignore", "SC2154"], { cwd: root, encoding: "utf8" })
      expect({ status: lint.status, said: lint.stdout + lint.stderr }).toEqual({ status: 0, said: "" })
    }
  )

  const agentInputs = {
    "api-url": "https://vera.example",
    "agent-token": "vera_agent_s3cret",
    "install-playwright": "false"
  }

  it.each([
    ["vera-agent-ci", { ...agentInputs, "api-url": "http://vera.example" }, "api-url"],
    ["vera-agent-ci", { ...agentInputs, "api-url": "http://localhost.example" }, "api-url"],
    ["vera-agent-ci", { ...agentInputs, "api-url": "http://localhost:1@vera.example" }, "api-url"],
    ["vera-agent-ci", { ...agentInputs, "agent-token": "" }, "agent-token"],
    ["vera-agent-ci", { ...agentInputs, timeout: "-1" }, "timeout"],
    ["vera-agent-ci", { ...agentInputs, "idle-exits": "2\n::warning::x" }, "idle-exits"],
    ["vera-agent-ci", { ...agentInputs, "agent-version": "^1.0.0" }, "agent-version"],
    ["vera-agent-ci", { ...agentInputs, "agent-version": "v1" }, "agent-version"],
    ["vera-agent-ci", { ...agentInputs, "node-version": ">=20" }, "node-version"],
    ["vera-run", {}, "base-url"],
    ["vera-run", { "base-url": "https://preview.example", suite: "Nightly" }, "token"],
    ["vera-check", { strict: "yes" }, "strict"],
    ["vera-check", { "agent-version": "github:someone/else" }, "agent-version"]
  ])("%s refuses %j before anything installs", async (name, inputs, culprit) => {
    const { root } = repository()
    const { code, log, ran } = await runAction(name, inputs, { cwd: root, scratch: root })
    expect({ code, ran }).toEqual({ code: 1, ran: ["Check the inputs"] })
    expect(commandsIn(log).filter((line) => !line.startsWith("::add-mask::"))).toEqual([
      expect.stringContaining(`The input ${culprit} `)
    ])
  })

  it("vera-agent-ci installs the pinned version, drains with the token out of sight, and ends as the drain does", async () => {
    const { root, write } = repository()
    write({
      "bin/npm":
        '#!/bin/sh\necho "npm $* $VERA_AGENT_TOKEN"; mkdir -p "$3/node_modules/.bin"; cp "$(dirname "$0")/agent" "$3/node_modules/.bin/vera-agent"',
      "bin/agent":
        '#!/bin/sh\nprintf "[%s]" "$@"; echo; echo "::error::a test name"; [ "$VERA_AGENT_TOKEN" = vera_agent_s3cret ] && exit 1'
    })
    for (const name of ["npm", "agent"]) chmodSync(join(root, "bin", name), 0o755)
    const env = { PATH: `${join(root, "bin")}:${process.env.PATH}` }
    const inputs = { ...agentInputs, suite: "Night $(ly)", timeout: "60", "agent-version": "1.2.3" }
    const { code, log } = await runAction("vera-agent-ci", inputs, { cwd: root, scratch: root, env })
    expect(code).toBe(1)
    expect(log).toContain("vera-agent@1.2.3 \n")
    expect(log).toContain("[run][--drain][--timeout=60][--idle-exits=2][--suite=Night $(ly)]")
    expect(commandsIn(log)).toEqual(["::add-mask::vera_agent_s3cret"])
    expect(log.split("s3cret")).toHaveLength(2)
  })

  it("vera-agent-ci takes the project's own agent, and the Chromium of that agent's Playwright", async () => {
    const { root, write } = repository()
    const inputs = { ...agentInputs, "agent-version": "project", "install-playwright": "true" }
    const run = () => runAction("vera-agent-ci", inputs, { cwd: root, scratch: root })
    expect(await run()).toMatchObject({ code: 1, log: expect.stringContaining("Install it first") })
    write({
      "node_modules/.bin/vera-agent": "#!/bin/sh\necho drained",
      "node_modules/vera-agent/node_modules/playwright-core/package.json": {},
      "node_modules/vera-agent/node_modules/playwright-core/cli.js": "console.log('own', process.argv[2])"
    })
    chmodSync(join(root, "node_modules/.bin/vera-agent"), 0o755)
    expect(await run()).toMatchObject({ code: 0, log: expect.stringMatching(/own install.*drained/s) })
  })

  const project = async () => {
    const server = createServer(({ url }, response) => response.writeHead(url === "/broken" ? 500 : 200).end())
    await new Promise((resume) => server.listen(0, "127.0.0.1", resume))
    onTestFinished(() => server.close().closeAllConnections())
    const asks = (name, url) => ({ [`.vera/tests/${url}.json`]: { name, steps: [{ action: "http", url: `/${url}` }] } })
    const repo = repository({ ".gitignore": "node_modules\n", ...asks("Answers", "fine") })
    const inputs = { "agent-version": "project", "base-url": `http://127.0.0.1:${server.address().port}` }
    const clone = (scratch) => {
      const cwd = join(mkdtempSync(join(scratch, "job-")), "clone")
      repo.git("clone", "-q", ".", cwd)
      mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true })
      symlinkSync(join(workspace, "packages/cli/bin/vera-agent.js"), join(cwd, "node_modules/.bin/vera-agent"))
      return { cwd, scratch }
    }
    return { ...repo, asks, inputs, clone }
  }

  it("vera-check saves the default branch's map, and on a pull request runs what it needs and comments", async () => {
    const [api, app, cache] = [await github(), await project(), new Map()]
    const push = { ...api.job().env, GITHUB_EVENT_NAME: "push", GITHUB_REF: "refs/heads/main", GITHUB_EVENT_PATH: "" }
    const onMain = await runAction("vera-check", app.inputs, { ...app.clone(api.folder), cache, env: push })
    expect(onMain).toMatchObject({ code: 0, ran: expect.arrayContaining(["Save the map"]) })

    app.git("switch", "-qc", "feature")
    app.write(app.asks("\n::warning::Breaks", "broken"))
    app.commit()
    const pull = { ...api.job().env, GITHUB_EVENT_NAME: "pull_request", GITHUB_BASE_REF: "main" }
    const { code, log, ran } = await runAction("vera-check", app.inputs, { ...app.clone(api.folder), cache, env: pull })
    expect(code).toBe(3)
    expect(ran).not.toContain("Save the map")
    expect(commandsIn(log)).toEqual([expect.stringMatching(/^::error file=.vera\/tests\/broken.json/)])
    expect(api.comments.map((it) => it.body)).toEqual([expect.stringContaining("Ran **1** of 2 tests")])
    expect(log).not.toContain("app-token")
  })

  it("vera-run warns of a quarantined failure, and writes a summary and JUnit", async () => {
    const [api, app] = [await github(), await project()]
    app.write({
      ...app.asks("Breaks", "broken"),
      ".vera/quarantine.json": [{ test: "Breaks", reason: "Known", expires: "2999-01-01" }]
    })
    app.commit()
    const [job, place] = [api.job(), app.clone(api.folder)]
    const { code, log } = await runAction("vera-run", app.inputs, { ...place, env: job.env })
    expect({ code, commands: commandsIn(log) }).toEqual({
      code: 0,
      commands: [expect.stringMatching(/^::warning .*Known/)]
    })
    expect(job.summary()).toContain("Failed in quarantine")
    expect(existsSync(join(place.cwd, "vera-junit.xml"))).toBe(true)
    expect(api.requests).toEqual([])
  })
})
