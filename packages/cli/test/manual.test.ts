import { execFile } from "node:child_process"
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { promisify } from "node:util"
import { marked } from "marked"
import { parse } from "shell-quote"
import { expect, it } from "vitest"
import { repository } from "../../impact/test/repository.ts"
import { listenOn, workspace } from "../../runner/test/project.ts"
import { createProgram as createServerProgram } from "../../server/src/commands/program.ts"
import { useServer } from "../../server/test/testServer.ts"
import { createProgram } from "../src/program.ts"
import { bin, calculator, veraIn } from "./app.ts"
import { flagReference, leavesOf, nameOf } from "./flagReference.ts"
import { scratch } from "./team/team.ts"

const server = useServer()
const programs = () => [createProgram([]), createServerProgram()]
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(workspace, "docs")).map((it) => `docs/${it}`)
].filter((page) => page.endsWith(".md"))

const tokensOf = (page, type) => {
  const found = []
  marked.walkTokens(marked.lexer(readFileSync(join(workspace, page), "utf8")), (it) => {
    if (it.type === type) found.push(it)
  })
  return found
}

/** The words of each call of a Vera command in a page's shell blocks, up to an operator, a comment or `--`. */
const callsIn = (page) =>
  tokensOf(page, "code")
    .flatMap(({ lang, text }) => (lang === "sh" ? text.replaceAll("\\\n", " ").split("\n") : []))
    .flatMap((line) => {
      const words = parse(line, (name) => name).map((word) => word.pattern ?? word)
      return words.flatMap((word, at) => {
        const isCall = /^(.*\/\.bin\/)?vera-(agent|server)$/.test(word) && !/^(-D|install|add|bin)$/.test(words[at - 1])
        const end = words.findIndex((it, index) => index > at && (typeof it !== "string" || it === "--"))
        return isCall ? [[word.split("/").at(-1), ...words.slice(at + 1, end < 0 ? undefined : end)]] : []
      })
    })

it("has a current reference of flags; if not, run this file with -u", async () => {
  await expect(flagReference(programs())).toMatchFileSnapshot(join(workspace, "docs/flags.md"))
})

it("gives every command of vera-agent an example in its help", () => {
  const lacking = leavesOf(createProgram([])).filter((command) => {
    let help = ""
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp()
    return !help.includes(`Examples:\n  ${nameOf(command)}`)
  })
  expect(lacking.map(nameOf)).toEqual([])
})

it("shows only command lines that the programs accept", () => {
  const calls = pages.flatMap((page) => callsIn(page).map((words) => ({ page, words })))
  expect(calls.length).toBeGreaterThan(50)
  const refused = calls.flatMap(({ page, words: [name, ...args] }) => {
    const program = programs().find((it) => it.name() === name)
    for (const command of leavesOf(program)) command.exitOverride().action(() => {})
    try {
      program.exitOverride().parse(args, { from: "user" })
      return []
    } catch ({ message }) {
      return `${page}: ${name} ${args.join(" ")}: ${message}`
    }
  })
  expect(refused).toEqual([])
})

it("never lets npx download a package named like the server's command", () => {
  expect(pages.filter((page) => /npx vera-server/.test(readFileSync(join(workspace, page), "utf8")))).toEqual([])
})

it("links only to pages and headings that exist", () => {
  const anchorsOf = (page) =>
    tokensOf(page, "heading").map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-")
    )
  const broken = pages.flatMap((page) =>
    [...tokensOf(page, "link"), ...tokensOf(page, "image")].flatMap(({ href }) => {
      if (/^\w+:/.test(href)) return []
      const [path, anchor] = href.split("#")
      const target = path ? join(dirname(page), path) : page
      const exists = existsSync(join(workspace, target)) && (!anchor || anchorsOf(target).includes(anchor))
      return exists ? [] : `${page}: ${href}`
    })
  )
  expect(broken).toEqual([])
})

it("takes a new user through Getting started", async () => {
  const page = "docs/getting-started.md"
  const { token, agentToken } = await server.workspace()
  const app = await calculator()
  const [settings, steps] = tokensOf(page, "code").filter(({ lang }) => lang === "json" || lang === "yaml")
  const baseUrl = `http://127.0.0.1:${app.port}`
  app.write({
    ".vera/config.json": settings.text
      .replace("http://localhost:5173", baseUrl)
      .replace('"npm run dev"', JSON.stringify(app.start)),
    ".vera/tests/home.yaml": steps.text
  })
  app.commit()
  const real = { "http://127.0.0.1:4800": server.url, "vera_…": token, "vera_agent_…": agentToken }
  const home = scratch()
  const env = { HOME: home, VERA_HOME: join(home, ".vera") }
  // A watch does not end, and has tests of its own.
  const calls = callsIn(page).filter(([name, command]) => name === "vera-agent" && command !== "watch")
  for (const [, ...words] of calls) {
    const args = words.map((word) => real[word] ?? word)
    const { code, stdout, stderr } = await veraIn(app.root, args, env)
    expect(code, `${words.join(" ")}\n${stdout}\n${stderr}`).toBe(0)
  }
  expect(calls.map(([, command]) => command)).toEqual(expect.arrayContaining(["test", "check", "verify", "init"]))
})

it.skipIf(process.platform === "win32")("keeps the selection narrow through the documented CI commands", async () => {
  const { port } = await listenOn((_, response) => response.end())
  const asks = (name, url = "/") => ({ [`.vera/tests/${name}.json`]: { name, steps: [{ action: "http", url }] } })
  const settings = { environments: { local: { baseUrl: `http://127.0.0.1:${port}` } } }
  const app = repository({ ".vera/config.json": settings, ...asks("edited"), ...asks("kept") })
  app.git("update-ref", "refs/remotes/origin/main", "HEAD")
  app.git("tag", "v1.4.0")
  const env = { ...process.env, CI: "", GITHUB_ACTIONS: "", NODE: process.execPath, BIN: bin }
  const commands = 'vera-agent() { "$NODE" "$BIN" "$@"; }; npx() { "$@"; }'
  const shell = async (script) =>
    (await promisify(execFile)("bash", ["-ec", `${commands}\n${script}`], { cwd: app.root, env })).stdout
  const block = (page, words) =>
    tokensOf(`docs/${page}.md`, "code").find(({ lang, text }) => lang === "sh" && text.includes(words)).text
  const selectedIn = (file) => JSON.parse(app.read(file)).tests.map(({ name }) => name)

  // One shard stands for all.
  await shell(
    block("maps", "map export")
      .replace("-- --shard=1/2", "--junit junit.xml --html report.html")
      .replace(" shard-2.vera-map", "")
  )
  rmSync(join(app.root, ".vera/cache"), { recursive: true })
  app.git("switch", "-qc", "feature")
  app.write(asks("edited", "/other"))
  app.git("commit", "-qam", "Edit")

  await shell(`${block("maps", "map pull")} > printed.txt`)
  expect(app.read("printed.txt")).toContain("1 of 2 tests selected")
  app.write({ "printed.txt": null })
  expect(await shell(block("loops", "> check.json"))).toContain("Ran **1** of 2 tests")
  expect(await shell(block("ci", "--shard").replace("2/4", "1/1"))).toContain("Ran **1** of 2 tests")
  expect(["check.json", "selection.json"].map(selectedIn)).toEqual([["edited"], ["edited"]])
  expect(await shell(block("loops", "release-check"))).toMatch(/^Ship/m)
})
