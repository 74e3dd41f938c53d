import { existsSync, readdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { marked } from "marked"
import { parse } from "shell-quote"
import { expect, it } from "vitest"
import { workspace } from "../../runner/test/project.ts"
import { createProgram as createServerProgram } from "../../server/src/commands/program.ts"
import { useServer } from "../../server/test/testServer.ts"
import { createProgram } from "../src/program.ts"
import { calculator, veraIn } from "./app.ts"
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
