import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { repository } from "../../../impact/test/repository.ts"
import { useServer } from "../../../server/test/testServer.ts"
import { bin } from "../app.ts"
import { calls, machine, scratch, site } from "./team.ts"

const server = useServer()

it("connects a repository, keeps all that the user wrote, and changes nothing the second time", async () => {
  const { api, token, agentToken, projectId } = await server.workspace()
  const config = '\uFEFF{\r\n\t// Ours\r\n\t"impact": { "inert": ["notes"] }, // Keep\r\n}\r\n'
  const notes = Buffer.from("# R\xE8gles\r\n\r\nNo tabs.", "latin1")
  const repo = repository({ ".vera/config.json": config, "AGENTS.md": notes, "CLAUDE.md": "Mine\n" })
  const { home, vera } = machine()
  const args = `init --url ${server.url}/ --token ${token} --mcp-scope project --json`

  repo.git("branch", "-m", "master")
  const first = await vera(repo.root, args)
  expect(await api.projects.get({ projectId })).toMatchObject({ defaultBranch: "master" })
  expect(first.report).toMatchObject({ server: { url: server.url, projectId } })
  expect(repo.read(".vera/config.json")).toMatch(/^\uFEFF\{\r\n\t"url": .*\t\/\/ Ours\r\n.*\/\/ Keep\r\n\}\r\n$/s)
  expect(readFileSync(join(repo.root, "AGENTS.md")).subarray(0, notes.length)).toEqual(notes)
  expect(repo.read("AGENTS.md")).not.toMatch(/[^\r]\n/)
  expect(repo.read("CLAUDE.md")).toMatch(/^Mine\n\n<!-- vera:start -->.*--local/s)
  repo.write({ "CLAUDE.md": `${repo.read("CLAUDE.md")}More of mine\n` })
  repo.commit()
  expect(repo.git("log", "-p") + first.stdout + first.stderr).not.toContain(token)

  expect((await vera(repo.root, `login --url ${server.url} --token ${agentToken}`)).code).toBe(0)
  expect((await vera(repo.root, args)).report.files.map((it) => it.change)).toEqual(Array(4).fill("unchanged"))
  const file = join(home, ".vera/cli.json")
  expect(JSON.parse(readFileSync(file, "utf8")).servers).toEqual({ [server.url]: { token, agentToken } })
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600)
})

it("sets up with no server, imports a suite, and writes through no link that leaves the repository", async () => {
  const item = [{ name: "Health", request: { method: "GET", url: "https://api.example.com/health" } }]
  const schema = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json"
  const repo = repository({ "api.postman_collection.json": { info: { name: "API", schema }, item } })
  const outside = join(scratch(), "notes.md")
  writeFileSync(outside, "Private")
  symlinkSync(outside, join(repo.root, "CLAUDE.md"))
  const { home, vera } = machine()
  const { code, report } = await vera(repo.root, "init --import postman --json")
  expect({ code, ...report }).toMatchObject({ code: 0, server: null, warnings: [expect.stringContaining("CLAUDE.md")] })
  expect(existsSync(join(repo.root, report.imports[0].tests[0].file))).toBe(true)
  expect(repo.read("AGENTS.md")).toContain("npx vera-agent check --run`")
  expect(readFileSync(outside, "utf8")).toBe("Private")
  expect(existsSync(join(home, ".vera"))).toBe(false)
})

it("refuses a wrong token, address or flag in words, and writes nothing", async () => {
  const { token, agentToken } = await server.workspace()
  const repo = repository()
  const { home, vera } = machine()
  const cases = {
    [`init --url ${server.url} --token vera_unknown`]: /token_rejected.*plan/,
    [`init --url ${server.url} --token ${agentToken}`]: /needs an API token/,
    [`login --url ${server.url} --token ${token}`]: /needs an agent token/,
    [`init --url ${server.url} --token ${token} --project shop`]: /no project "shop"/,
    [`init --url ${server.url} --tokn=${token}`]: /Unknown option/,
    "init --mcp-scope global": /local, project/,
    "init --import cyprus": /no format "cyprus"/
  }
  for (const [args, words] of Object.entries(cases)) {
    const { code, stderr } = await vera(repo.root, args)
    expect([code > 0, stderr.includes(token), stderr]).toEqual([true, false, expect.stringMatching(words)])
  }
  expect([repo.git("status", "--porcelain"), existsSync(join(home, ".vera"))]).toEqual(["", false])
})

it("sends a cloned repository's server neither another server's token nor the environment's", async () => {
  const { token, agentToken } = await server.workspace()
  const stranger = await site((_, response) => response.end("{}"))
  const { vera } = machine({ VERA_TOKEN: token, VERA_AGENT_TOKEN: agentToken })
  expect((await vera(repository().root, `init --url ${server.url}`)).code).toBe(0)
  const clone = repository({
    ".vera/config.json": { url: stranger.url },
    ".vera/tests/a.json": calls("A", stranger.url)
  })
  expect(await vera(clone.root, "check")).toMatchObject({ code: 0, stderr: expect.stringContaining("was not sent") })
  expect((await vera(clone.root, "check --run")).code).toBe(1)
  expect((await vera(clone.root, "run --drain")).code).toBe(2)
  expect((await vera(clone.root, `init --token ${token}`)).code).toBe(1)
  expect(stranger.requests).toEqual([])
})

it("registers the MCP server for one user or for the repository, and spares what is there", async () => {
  const theirs = { mcpServers: { other: { command: "other" } } }
  const repo = repository({ ".mcp.json": `\uFEFF${JSON.stringify(theirs, null, "\t").replaceAll("\n", "\r\n")}` })
  const { home, vera } = machine()
  const settings = join(home, ".claude.json")
  await vera(repo.root, "init --no-mcp")
  expect(existsSync(settings)).toBe(false)

  writeFileSync(settings, JSON.stringify({ theme: "dark", projects: { "/elsewhere": theirs } }))
  await vera(repo.root, "init")
  expect(JSON.parse(readFileSync(settings, "utf8"))).toEqual({
    theme: "dark",
    projects: {
      "/elsewhere": theirs,
      [repo.root]: { mcpServers: { vera: { type: "stdio", command: "node", args: [bin, "mcp"] } } }
    }
  })
  const { report } = await vera(repo.root, "init --mcp-scope project --json")
  expect(report.warnings).toEqual([expect.stringContaining("devDependencies")])
  expect(repo.read(".mcp.json")).not.toMatch(/[^\r]\n/)
  expect(JSON.parse(repo.read(".mcp.json").slice(1)).mcpServers).toMatchObject({
    ...theirs.mcpServers,
    vera: { command: "npx" }
  })

  for (const text of ["{ broken", '{ "mcpServers": { "vera": { "url": "https://vera.example.com/api/mcp" } } }']) {
    repo.write({ ".mcp.json": text })
    expect((await vera(repo.root, "init --mcp-scope project")).stderr).toContain("is not registered")
    expect(repo.read(".mcp.json")).toBe(text)
  }
})
